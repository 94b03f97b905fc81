//! Finds which groups are in atari.

use crate::lanes::{Lanes, Planes, each_word, planes};
use crate::playout::grid::Grid;
use crate::playout::neighborhood::Liberties;

/// Stones whose groups are sure to have two liberties. The test is cheap, and misses some.
#[inline(always)]
pub(super) fn with_two_liberties<V: Lanes, const W: usize>(
    own: &Planes<V, W>,
    enemy: &Planes<V, W>,
    empty: &Planes<V, W>,
) -> Planes<V, W> {
    let Liberties { one, two } = Liberties::new(enemy, empty);
    let with_liberty = planes!(|i| own[i] & one[i]);
    planes!(|i| (two[i] & !empty[i]).or_and(with_liberty[i], with_liberty.beside(i)))
}

/// The stones in atari among these groups: the group of `own` that holds `stone`, which is one point or
/// none, and each group of `others` that has a stone in `suspects`.
///
/// Each lane grows one group until it is whole or shows a second liberty, and then takes its next
/// suspect without waiting for the other lanes. Both colours share one loop, since each loop's exit
/// costs a mispredicted branch.
#[inline(always)]
pub(super) fn groups_in_atari<V: Lanes, const W: usize>(
    (stone, own): (&Planes<V, W>, &Planes<V, W>),
    (suspects, others): (&Planes<V, W>, &Planes<V, W>),
    empty: &Planes<V, W>,
) -> Planes<V, W> {
    let mut in_atari = Planes::<V, W>::empty();
    let (first, skips_own) = (suspects.first(), stone.is_empty());
    let mut group = planes!(|i| skips_own.select(first[i], stone[i]));
    let mut stones = planes!(|i| skips_own.select(others[i], own[i]));
    let mut suspects = planes!(|i| suspects[i] | stone[i]);
    while (!suspects.is_empty()).to_bits() != 0 {
        group.sweep(&stones);
        let (mut liberties, mut added) = (Planes::<V, W>::empty(), V::splat(0));
        each_word!(|i| {
            let around = group.beside(i);
            let new = around & stones[i] & !group[i];
            (liberties[i], group[i], added) = (around & empty[i], group[i] | new, added | new);
        });
        let (is_in_atari, is_whole) = (liberties.is_at_most_one(), added.is_zero());
        let is_done = is_whole | !is_in_atari;
        each_word!(|i| {
            in_atari[i] = in_atari[i] | (group[i] & is_whole & is_in_atari);
            suspects[i] = suspects[i] & !(group[i] & is_done);
        });
        let next = suspects.first();
        group = planes!(|i| is_done.select(next[i], group[i]));
        stones = planes!(|i| is_done.select(others[i], stones[i]));
    }
    in_atari
}

/// Every stone in atari.
pub(in crate::playout) fn stones_in_atari<V: Lanes, const W: usize>(
    grid: &Grid<V, W>,
    own: &Planes<V, W>,
    enemy: &Planes<V, W>,
) -> Planes<V, W> {
    let empty = planes!(|i| grid.points[i] ^ own[i] ^ enemy[i]);
    let safe = with_two_liberties(own, enemy, &empty);
    let mut in_atari = Planes::empty();
    for stones in [own, enemy] {
        let suspects = planes!(|i| stones[i] & !safe[i] & empty.beside(i));
        let found = groups_in_atari((&Planes::empty(), stones), (&suspects, stones), &empty);
        in_atari = planes!(|i| in_atari[i] | found[i]);
    }
    in_atari
}

/// The mask of lanes where the self-atari of `group` may kill. It is either a throw-in of one or two
/// stones, or a nakade: a shape that touches none of `safe_enemies`, and leaves one eye when captured.
/// A nakade has a vital point `V`. All its other stones are adjacent to `V`, except at most one that
/// completes a 2x2 square.
///
/// ```text
///            x        x x       x        x x
/// x V x    x V x    x V       x V x    x V x     and their parts
///                               x        x
/// ```
#[inline(always)]
pub(super) fn is_sacrifice<V: Lanes, const W: usize>(
    group: &Planes<V, W>,
    safe_enemies: &Planes<V, W>,
) -> V {
    let is_throw_in = planes!(|i| group.twice_beside(i)).common_strips(group).is_zero();
    let is_inside = planes!(|i| group.beside(i)).common_strips(safe_enemies).is_zero();
    if (is_inside & !is_throw_in).to_bits() == 0 {
        return is_throw_in;
    }
    let (mut three, mut four, mut square) = (V::splat(0), V::splat(0), V::splat(0));
    each_word!(|i| {
        let (left, right) = (group.left(i) & group[i], group.right(i) & group[i]);
        let (above, below) = (group.above(i), group.below(i));
        three = three | (left & right & (above | below)) | (above & below & (left | right));
        four = four | (left & right & above & below);
        square = square | (right & above & above.shift_right(1));
    });
    // A nakade has at most 3 + three + four + square stones, where each term is 0 or 1: whether a stone
    // has three neighbours in the group, whether one has four, and whether there is a square.
    // A mask of all ones is -1 as an integer, so `more = -(three + four + square)`.
    let more = (!three.is_zero()).plus(!four.is_zero()).plus(!square.is_zero());
    is_throw_in | (is_inside & group.ranks().1.less_than(V::splat(4).minus(more)))
}
