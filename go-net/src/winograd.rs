//! Winograd's minimal filtering F(3, 3) and F(5, 3) along one axis, and how their tiles cover a board.
//!
//! F(M, 3) gets M outputs of a 3-tap filter from M + 2 products, one for each *node* at which the filter is
//! evaluated as a polynomial. Done along both axes, it gives a 3x3 convolution. Our nodes are
//!
//! ```text
//! index     0   1   2    3    4   5   6
//! F(5, 3)   0   1  -1   1/2   2  -2   ∞
//! F(3, 3)   0   1  -1   1/2           ∞
//! ```
//!
//! so one set of transformed weights serves both. Only a tile's first output needs node 0, and only its
//! last needs ∞. Where that output is off the board, the kernels leave the node out.

use std::ops::Range;

use crate::number::Number;

/// How many nodes there are.
pub(crate) const NODES: usize = 7;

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
pub(crate) fn weight<N: Number>(node: usize, taps: [N; 3]) -> N {
    let factors = WEIGHT_FACTORS[node];
    taps[0].times(factors[0]).plus(factors[1], taps[1]).plus(factors[2], taps[2])
}

/// The transforms for `M` outputs from `A = M + 2` inputs.
pub(crate) trait Tile<const M: usize, const A: usize> {
    /// The indices of its nodes.
    const NODES: [usize; A];

    /// For each node, applies the polynomial whose roots are the other finite nodes, with `d[k]` for x^k.
    fn input<N: Number>(d: [N; A]) -> [N; A];

    /// Output k is the sum over the nodes p of p^k times p's product.
    fn output<N: Number>(products: [N; A]) -> [N; M];
}

pub(crate) struct Three;

impl Tile<3, 5> for Three {
    const NODES: [usize; 5] = [0, 1, 2, 3, 6];

    #[inline(always)]
    fn input<N: Number>([d0, d1, d2, d3, d4]: [N; 5]) -> [N; 5] {
        // The factor x - 1/2, which all but one of the polynomials have.
        let [e0, e1, e2, e3] =
            [d1.plus(-0.5, d0), d2.plus(-0.5, d1), d3.plus(-0.5, d2), d4.plus(-0.5, d3)];
        [e2 - e0, e2 + e1, e2 - e1, d3 - d1, e3 - e1]
    }

    #[inline(always)]
    fn output<N: Number>([zero, one, minus_one, half, infinity]: [N; 5]) -> [N; 3] {
        // The weights were divided by p² - 4 for the nodes 2 and -2, which this tile lacks.
        let (even, odd) = ((one + minus_one).times(-3.0), (one - minus_one).times(-3.0));
        [
            even.plus(-3.75, half).plus(-4.0, zero),
            odd.plus(-1.875, half),
            even.plus(-0.9375, half) + infinity,
        ]
    }
}

pub(crate) struct Five;

impl Tile<5, 7> for Five {
    const NODES: [usize; 7] = [0, 1, 2, 3, 4, 5, 6];

    #[inline(always)]
    fn input<N: Number>([d0, d1, d2, d3, d4, d5, d6]: [N; 7]) -> [N; 7] {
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

    #[inline(always)]
    fn output<N: Number>([zero, one, minus_one, half, two, minus_two, infinity]: [N; 7]) -> [N; 5] {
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
}

/// How tiles cover one axis of a board. It depends on the board alone, because the tile decides the bits.
#[derive(Clone, Copy)]
pub(crate) struct Tiling {
    pub side: usize,
    /// Each tile's outputs: 3 or 5.
    pub outputs: usize,
    pub tiles: usize,
    /// How many of the first tile's outputs lie before the board: 0 or 1.
    pub overhang: usize,
}

impl Tiling {
    pub(crate) fn new(side: usize) -> Self {
        let outputs = if matches!(side, 2 | 3 | 6 | 9) { 3 } else { 5 };
        let tiles = side.div_ceil(outputs);
        Self { side, outputs, tiles, overhang: usize::from(tiles * outputs >= side + 2) }
    }

    /// Each tile's inputs, and its nodes.
    pub(crate) fn inputs(self) -> usize {
        self.outputs + 2
    }

    /// Numbering all tiles' nodes in a row, those that some output on the board needs.
    pub(crate) fn needed(self) -> Range<usize> {
        let ends_off_board = self.tiles * self.outputs > self.side;
        self.overhang..self.tiles * self.inputs() - usize::from(ends_off_board)
    }
}
