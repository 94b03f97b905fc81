//! The matrix product, which is most of a network's work.
//!
//! A thread keeps eight rows of eight outputs in registers. For each quad of inputs it then loads 16 quads, and
//! does 256 multiply-adds.

use go_net_math::number::Number;

use super::QuadThreads;
use super::memory::sum;
use super::{Pass, ROWS, Step, Tensor, unroll};

/// The threads whose weights lie side by side. Six have 48 outputs, so the built-in network and b6 fill whole
/// panels. A matrix is indexed `[panel][input quad][input in it][output quad of the two][thread in the panel]`.
pub const PANEL: usize = 6;

impl<T: QuadThreads> Pass<'_, T> {
    #[inline(always)]
    pub(super) fn product(&self, &Step { weights, input, output, .. }: &Step, adds: bool) {
        let (matrices, rows) = input.rows.shape(self.side as usize, self.boards);
        let (depth, groups, columns) = (input.quads as usize, rows / ROWS, output.quads / 2);
        let panels = columns.div_ceil(PANEL as u32);
        let weights =
            self.work.weights[weights as usize..].as_chunks::<PANEL>().0.as_chunks::<8>().0;
        self.each_item(
            matrices * groups,
            columns,
            #[inline(always)]
            |outer, column| {
                let (matrix, group, place) = (outer / groups, outer % groups, column as usize % PANEL);
                let panel = matrix * panels + column / PANEL as u32;
                let at = |tensor: Tensor, quad| tensor.group(matrices, group, quad) + matrix;
                let (mut sums, mut next) = ([[[0.0_f32; 4]; ROWS as usize]; 2], at(input, 0));
                for weights in &weights[panel as usize * depth..][..depth] {
                    let inputs = &self.work.memory[next as usize];
                    next += matrices;
                    let inputs = unroll!(row in [0 1 2 3 4 5 6 7] => self.threads.load(&inputs[row]));
                    unroll!(k in [0 1 2 3 4 5 6 7] => {
                        let (weights, sums) = (weights[k][place].0, &mut sums[k % 2]);
                        *sums = unroll!(row in [0 1 2 3 4 5 6 7] => {
                            multiply_add(inputs[row][k / 2], weights, sums[row])
                        });
                    });
                }
                unroll!(half in [0 1] => {
                    let outputs = &self.work.memory[at(output, 2 * column + half as u32) as usize];
                    let mut sums = sums[half];
                    if adds {
                        sums = unroll!(row in [0 1 2 3 4 5 6 7] => sum(self.threads.load(&outputs[row]), sums[row]));
                    }
                    unroll!(row in [0 1 2 3 4 5 6 7] => self.threads.store(&outputs[row], sums[row]));
                });
            },
        );
    }
}

#[inline(always)]
fn multiply_add(input: f32, weights: [f32; 4], sums: [f32; 4]) -> [f32; 4] {
    unroll!(i in [0 1 2 3] => input.fma(weights[i], sums[i]))
}
