//! Winograd's transforms, before and after a 3x3 convolution's products. An item is one channel of one tile.

use core::cell::Cell;

use go_net_math::math::at_least;
use go_net_math::number::Number;
use go_net_math::winograd::{self, NODES, OUTPUTS, Tiling};

use super::QuadThreads;
use super::{Pass, ROWS, Rows, Step, Tensor, unroll};

/// One channel of one tile.
#[derive(Clone, Copy)]
struct Item {
    tile: u32,
    channel: u32,
    /// The row of its board's first point.
    board_row: u32,
    /// Where its outputs start. It wraps, if that is before the board.
    corner: (u32, u32),
}

impl<T: QuadThreads> Pass<'_, T> {
    #[inline(always)]
    pub(super) fn transform_input(&self, &Step { weights, input, output, .. }: &Step, floor: f32) {
        self.each_tile(
            input,
            #[inline(always)]
            |item| {
                let norm = &self.work.weights[(weights + item.channel / 4 * 2) as usize..][..2];
                let [scale, bias] = unroll!(i in [0 1] => norm[i].0[item.channel as usize % 4]);
                // A tile's inputs start one before its outputs.
                let rows = unroll!(y in [0 1 2 3 4 5 6] => winograd::input(unroll!(x in [0 1 2 3 4 5 6] => {
                    match self.point(input, item, y as i32 - 1, x as i32 - 1) {
                        Some(number) => at_least(floor, number.get().fma(scale, bias)),
                        None => 0.0,
                    }
                })));
                let node = self.nodes(output, item);
                unroll!(j in [0 1 2 3 4 5 6] => {
                    let column = winograd::input(unroll!(y in [0 1 2 3 4 5 6] => rows[y][j]));
                    unroll!(i in [0 1 2 3 4 5 6] => node(i, j).set(column[i]));
                });
            },
        );
    }

    #[inline(always)]
    pub(super) fn transform_output(&self, &Step { input, output, .. }: &Step, adds: bool) {
        self.each_tile(
            input,
            #[inline(always)]
            |item| {
                let node = self.nodes(input, item);
                let columns = unroll!(j in [0 1 2 3 4 5 6] => {
                    winograd::output(unroll!(i in [0 1 2 3 4 5 6] => node(i, j).get()))
                });
                unroll!(y in [0 1 2 3 4] => {
                    let row = winograd::output(unroll!(j in [0 1 2 3 4 5 6] => columns[j][y]));
                    unroll!(x in [0 1 2 3 4] => {
                        if let Some(number) = self.point(output, item, y as i32, x as i32) {
                            number.set(if adds { number.get() + row[x] } else { row[x] });
                        }
                    });
                });
            },
        );
    }

    /// A warp gets one quad of channels in eight tiles, which lie together at each node.
    #[inline(always)]
    fn each_tile(&self, tensor: Tensor, work: impl Fn(Item)) {
        let tiling = Tiling::new(self.side as usize);
        let (across, overhang) = (tiling.tiles as u32, tiling.overhang as u32);
        self.each_item(
            Rows::Nodes.shape(self.side as usize, self.boards).1 / ROWS,
            4 * ROWS * tensor.quads,
            #[inline(always)]
            |group, place| {
                let (tile, channel) =
                    (group * ROWS + place / 4 % ROWS, place / (4 * ROWS) * 4 + place % 4);
                let (board, on_board) = (tile / (across * across), tile % (across * across));
                let start = |index: u32| (index * OUTPUTS as u32).wrapping_sub(overhang);
                if board < self.boards {
                    let corner = (start(on_board / across), start(on_board % across));
                    work(Item { tile, channel, board_row: board * self.area(), corner });
                }
            },
        );
    }

    /// The item's number at a place among its tile's outputs, unless that is off the board.
    #[inline(always)]
    fn point(&self, tensor: Tensor, item: Item, y: i32, x: i32) -> Option<&Cell<f32>> {
        let (y, x) = (item.corner.0.wrapping_add_signed(y), item.corner.1.wrapping_add_signed(x));
        if y < self.side && x < self.side {
            Some(self.number(tensor, item.board_row + y * self.side + x, item.channel))
        } else {
            None
        }
    }

    /// The item's number at each pair of nodes.
    #[inline(always)]
    fn nodes<'a>(&'a self, tensor: Tensor, item: Item) -> impl Fn(usize, usize) -> &'a Cell<f32> {
        let first = tensor.group((NODES * NODES) as u32, item.tile / ROWS, item.channel / 4);
        let groups = &self.work.memory[first as usize..][..NODES * NODES];
        move |i, j| &groups[i * NODES + j][(item.tile % ROWS) as usize].0[item.channel as usize % 4]
    }
}
