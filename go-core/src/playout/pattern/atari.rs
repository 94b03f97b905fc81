//! Finds which groups are in atari.

use crate::lanes::{Lanes, Planes, each_word, planes};
use crate::playout::breath::Links;
use crate::playout::grid::Grid;
use crate::playout::survey::Liberties;

/// Stones whose groups are sure to have two liberties. It finds most of them, for little.
#[inline(always)]
pub(super) fn plainly_safe<V: Lanes, const W: usize>(
    own: &Planes<V, W>,
    enemy: &Planes<V, W>,
    empty: &Planes<V, W>,
) -> Planes<V, W> {
    let Liberties { one, two } = Liberties::new(enemy, empty);
    let breathing = planes!(|i| own[i] & one[i]);
    let mut safe = planes!(|i| (two[i] & !empty[i]) | (breathing[i] & breathing.beside(i)));
    Links::within_groups(own, enemy).spread(&mut safe);
    safe
}

/// The groups that have just one liberty, of those among `others` that have a stone in `suspects`, and
/// that among `own` of `stone`, which is one point or none.
///
/// Each lane grows one group until it is whole or shows a second liberty, and then takes its next
/// suspect without waiting for the other lanes. Both colours share the loop, since the CPU cannot guess
/// where it ends.
#[inline(always)]
pub(super) fn short_of_liberties<V: Lanes, const W: usize>(
    (stone, own): (&Planes<V, W>, &Planes<V, W>),
    (suspects, others): (&Planes<V, W>, &Planes<V, W>),
    empty: &Planes<V, W>,
) -> Planes<V, W> {
    let mut short = Planes::<V, W>::empty();
    let (first, skips_own) = (suspects.first(), stone.is_empty());
    let mut group = planes!(|i| skips_own.select(first[i], stone[i]));
    let mut stones = planes!(|i| skips_own.select(others[i], own[i]));
    let mut suspects = planes!(|i| suspects[i] | stone[i]);
    while (!suspects.is_empty()).to_bits() != 0 {
        let (mut liberties, mut added) = (Planes::<V, W>::empty(), V::splat(0));
        each_word!(|i| {
            let around = group.beside(i);
            let new = around & stones[i] & !group[i];
            (liberties[i], group[i], added) = (around & empty[i], group[i] | new, added | new);
        });
        let (is_short, is_whole) = (liberties.is_at_most_one(), added.is_zero());
        let is_done = is_whole | !is_short;
        each_word!(|i| {
            short[i] = short[i] | (group[i] & is_whole & is_short);
            suspects[i] = suspects[i] & !(group[i] & is_done);
        });
        let next = suspects.first();
        group = planes!(|i| is_done.select(next[i], group[i]));
        stones = planes!(|i| is_done.select(others[i], stones[i]));
    }
    short
}

/// Every stone in atari.
pub(in crate::playout) fn survey<V: Lanes, const W: usize>(
    grid: &Grid<V, W>,
    own: &Planes<V, W>,
    enemy: &Planes<V, W>,
) -> Planes<V, W> {
    let empty = planes!(|i| grid.points[i] ^ own[i] ^ enemy[i]);
    let safe = plainly_safe(own, enemy, &empty);
    let [own, enemy] = [own, enemy].map(|stones| {
        let suspects = planes!(|i| stones[i] & !safe[i] & empty.beside(i));
        short_of_liberties((&Planes::empty(), stones), (&suspects, stones), &empty)
    });
    planes!(|i| own[i] | enemy[i])
}

/// The mask of lanes where giving `group` away may kill: it is a throw-in of one or two stones, or it
/// touches no `unhurt` stone and leaves room for just one eye. A group of that shape has a vital point
/// `V`, beside all its other stones but for at most one that completes a square with it.
///
/// ```text
///            x        x x       x        x x
/// x V x    x V x    x V       x V x    x V x     and their parts
///                               x        x
/// ```
#[inline(always)]
pub(super) fn is_sacrifice<V: Lanes, const W: usize>(
    group: &Planes<V, W>,
    unhurt: &Planes<V, W>,
) -> V {
    let (mut three, mut four, mut square) = (V::splat(0), V::splat(0), V::splat(0));
    each_word!(|i| {
        let (left, right) = (group.left(i) & group[i], group.right(i) & group[i]);
        let (above, below) = (group.above(i), group.below(i));
        three = three | (left & right & (above | below)) | (above & below & (left | right));
        four = four | (left & right & above & below);
        square = square | (right & above & above.shift_right(1));
    });
    // Three stones always have a vital point. Each of these is a mask of -1 that allows one more.
    let more = (!three.is_zero()).plus(!four.is_zero()).plus(!square.is_zero());
    let is_inside = planes!(|i| group.beside(i) & unhurt[i]).is_empty();
    group.ranks().1.less_than(is_inside.select(V::splat(4).minus(more), V::splat(3)))
}
