//! The steps that take little time: inputs, norms, pooling and outputs.

use core::cell::Cell;

use go_net_math::math::{Activation, SizeFactors, activate};
use go_net_math::number::Number;

use super::QuadThreads;
use super::memory::sum;
use super::{
    GLOBAL_WORDS, Pass, SCALAR_OUTPUTS, SPATIAL_FEATURES, Step, input_words, output_numbers, unroll,
};

impl<T: QuadThreads> Pass<'_, T> {
    #[inline(always)]
    fn input(&self, board: u32, index: u32) -> u32 {
        self.work.inputs
            [(self.first + board) as usize * input_words(self.side as usize) + index as usize]
    }

    #[inline(always)]
    fn output(&self, board: u32, index: u32) -> &Cell<f32> {
        let start = (self.first + board) as usize * output_numbers(self.side as usize);
        &self.work.outputs[start + index as usize]
    }

    #[inline(always)]
    pub(super) fn globals(&self, step: &Step) {
        self.each_item(self.boards, GLOBAL_WORDS as u32, |board, channel| {
            self.number(step.output, board, channel)
                .set(f32::from_bits(self.input(board, channel)));
        });
    }

    /// The features are 0 or 1, so it adds the weights of those that are set. Feature 0 is summed first.
    #[inline(always)]
    pub(super) fn first_layer(&self, &Step { weights, output, .. }: &Step, filter: u32) {
        let (side, reach) = (self.side, filter / 2);
        self.each_item(
            self.boards * self.area(),
            output.quads / 2,
            #[inline(always)]
            |row, column| {
                let (board, y, x) = (row / self.area(), row % self.area() / side, row % side);
                let mut sums = [[0.0; 4]; 2];
                let mut add = |wanted: u32| {
                    for near_y in y.saturating_sub(reach)..side.min(y + reach + 1) {
                        for near_x in x.saturating_sub(reach)..side.min(x + reach + 1) {
                            let tap = (near_y + reach - y) * filter + near_x + reach - x;
                            let point = GLOBAL_WORDS as u32 + near_y * side + near_x;
                            let mut features = self.input(board, point) & wanted;
                            while features != 0 {
                                let input = tap * SPATIAL_FEATURES as u32 + features.trailing_zeros();
                                let place = weights + input * output.quads + 2 * column;
                                let terms = &self.work.weights[place as usize..][..2];
                                sums = unroll!(half in [0 1] => sum(terms[half].0, sums[half]));
                                features &= features - 1;
                            }
                        }
                    }
                };
                add(1);
                add(!1);
                unroll!(half in [0 1] => self.threads.store(self.quad(output, row, 2 * column + half as u32), sums[half]));
            },
        );
    }

    #[inline(always)]
    pub(super) fn norm(&self, &Step { weights, input, output, .. }: &Step, activation: Activation) {
        let (_, rows) = input.rows.shape(self.side as usize, self.boards);
        self.each_item(
            input.quads,
            rows,
            #[inline(always)]
            |quad, row| {
                let norm = &self.work.weights[(weights + 2 * quad) as usize..][..2];
                let (values, scales, biases) = (self.threads.load(self.quad(input, row, quad)), norm[0].0, norm[1].0);
                let results =
                    unroll!(i in [0 1 2 3] => activate(activation, values[i].fma(scales[i], biases[i])));
                self.threads.store(self.quad(output, row, quad), results);
            },
        );
    }

    #[inline(always)]
    pub(super) fn add_bias(&self, &Step { input, output, .. }: &Step) {
        self.each_item(output.quads, self.boards * self.area(), |quad, row| {
            let place = self.quad(output, row, quad);
            let bias = self.threads.load(self.quad(input, row / self.area(), quad));
            self.threads.store(place, sum(self.threads.load(place), bias));
        });
    }

    /// Each of the output's three parts is as wide as the input.
    #[inline(always)]
    pub(super) fn pool(&self, &Step { input, output, .. }: &Step, for_value: bool) {
        let (channels, factors) = (4 * input.quads, SizeFactors::new(self.side as usize));
        self.each_item(
            self.boards,
            channels,
            #[inline(always)]
            |board, channel| {
                let (mut sum, mut max) = (0.0_f32, -1.0_f32);
                for row in board * self.area()..(board + 1) * self.area() {
                    let value = self.number(input, row, channel).get();
                    (sum, max) = (sum + value, max.greater(value));
                }
                let mean = sum / self.area() as f32;
                let third = if for_value { mean * factors.quadratic } else { max };
                let parts = [mean, mean * factors.linear, third];
                unroll!(i in [0 1 2] => self.number(output, board, i as u32 * channels + channel).set(parts[i]));
            },
        );
    }

    #[inline(always)]
    pub(super) fn scalars(&self, step: &Step, first: u32, count: u32) {
        self.each_item(self.boards, count, |board, channel| {
            self.output(board, first + channel).set(self.number(step.input, board, channel).get());
        });
    }

    #[inline(always)]
    pub(super) fn plane(&self, step: &Step, plane: u32) {
        self.each_item(self.boards, self.area(), |board, point| {
            let value = self.number(step.input, board * self.area() + point, 0).get();
            self.output(board, SCALAR_OUTPUTS as u32 + plane * self.area() + point).set(value);
        });
    }
}
