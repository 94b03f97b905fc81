//! Winograd's minimal filtering F(5, 3) along one axis, and how its tiles cover a board.
//!
//! It gets five outputs of a 3-tap filter from seven products, one for each *node* at which the filter is
//! evaluated as a polynomial. Done along both axes, it gives a 3x3 convolution. Our nodes are
//!
//! ```text
//! 0   1   -1   1/2   2   -2   ∞
//! ```
//!
//! Only a tile's first output needs node 0, and only its last needs ∞. Where that output is off the board,
//! the kernels leave the node out.

use core::ops::Range;

use crate::number::Number;

/// A tile's outputs along one axis.
pub const OUTPUTS: usize = 5;
/// A tile's inputs along one axis, and its nodes.
pub const NODES: usize = OUTPUTS + 2;

/// For the node p, (1, p, p²) divided by the product of p's differences from the other finite nodes.
const WEIGHT_FACTORS: [[f32; 3]; NODES] = [
    [-0.5, 0.0, 0.0],
    [-1.0 / 3.0, -1.0 / 3.0, -1.0 / 3.0],
    [1.0 / 9.0, -1.0 / 9.0, 1.0 / 9.0],
    [32.0 / 45.0, 16.0 / 45.0, 8.0 / 45.0],
    [1.0 / 36.0, 2.0 / 36.0, 4.0 / 36.0],
    [-1.0 / 60.0, 2.0 / 60.0, -4.0 / 60.0],
    [0.0, 0.0, 1.0],
];

/// A filter's transformed weight at a node.
#[inline(always)]
pub fn weight<N: Number>(node: usize, taps: [N; 3]) -> N {
    let factors = WEIGHT_FACTORS[node];
    taps[0].times(factors[0]).plus(factors[1], taps[1]).plus(factors[2], taps[2])
}

/// For each node, applies the polynomial whose roots are the other finite nodes, with `d[k]` for x^k.
#[inline(always)]
pub fn input<N: Number>([d0, d1, d2, d3, d4, d5, d6]: [N; NODES]) -> [N; NODES] {
    // The factor x - 1/2, which all but one of the polynomials have.
    let [e0, e1, e2] = [d1.plus(-0.5, d0), d2.plus(-0.5, d1), d3.plus(-0.5, d2)];
    let [e3, e4, e5] = [d4.plus(-0.5, d3), d5.plus(-0.5, d4), d6.plus(-0.5, d5)];
    let (even_one, odd_one) = (e4.plus(-4.0, e2), e3.plus(-4.0, e1));
    let (even_two, odd_two) = (e4 - e2, e3 - e1);
    [
        even_two.plus(-4.0, e2 - e0),
        even_one + odd_one,
        even_one - odd_one,
        (d5 - d3).plus(-4.0, d3 - d1),
        even_two.plus(2.0, odd_two),
        even_two.plus(-2.0, odd_two),
        (e5 - e3).plus(-4.0, odd_two),
    ]
}

/// Output k is the sum over the nodes p of p^k times p's product.
#[inline(always)]
pub fn output<N: Number>(
    [zero, one, minus_one, half, two, minus_two, infinity]: [N; NODES],
) -> [N; OUTPUTS] {
    let (even_one, odd_one) = (one + minus_one, one - minus_one);
    let (even_two, odd_two) = (two + minus_two, two - minus_two);
    [
        (even_one + even_two) + (half + zero),
        odd_one.plus(2.0, odd_two).plus(0.5, half),
        even_one.plus(4.0, even_two).plus(0.25, half),
        odd_one.plus(8.0, odd_two).plus(0.125, half),
        even_one.plus(16.0, even_two).plus(0.0625, half) + infinity,
    ]
}

/// How tiles cover one axis of a board.
#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    /// The board's points along it.
    pub side: usize,
    /// The tiles along it.
    pub tiles: usize,
    /// How many of the first tile's outputs lie before the board: 0 or 1.
    pub overhang: usize,
}

impl Tiling {
    /// For a board of `side` points a side.
    #[inline(always)]
    pub fn new(side: usize) -> Self {
        let tiles = side.div_ceil(OUTPUTS);
        Self { side, tiles, overhang: usize::from(tiles * OUTPUTS >= side + 2) }
    }

    /// Numbering all tiles' nodes in a row, those that some output on the board needs.
    #[inline]
    pub fn needed(self) -> Range<usize> {
        let ends_off_board = self.tiles * OUTPUTS > self.side;
        self.overhang..self.tiles * NODES - usize::from(ends_off_board)
    }
}
