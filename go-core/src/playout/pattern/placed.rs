//! Puts a legal stone down in every lane, given the stones that are in atari.

use super::atari;
use crate::lanes::{Lanes, Planes, each_word, planes};
use crate::playout::grid::Grid;

/// The board after a stone, still seen from the side that played it.
pub(in crate::playout) struct Placed<V, const W: usize> {
    pub(in crate::playout) own_after: Planes<V, W>,
    pub(in crate::playout) enemy_after: Planes<V, W>,
    pub(in crate::playout) captured: Planes<V, W>,
    /// The mover's stones that were in atari, and whose liberties have changed.
    pub(in crate::playout) own_touched: Planes<V, W>,
    /// The groups at and beside the stone that are now in atari.
    pub(in crate::playout) new_atari: Planes<V, W>,
    /// The stone's group, if it is in atari.
    pub(in crate::playout) own_in_atari: Planes<V, W>,
}

impl<V: Lanes, const W: usize> Placed<V, W> {
    /// `stone` is one point, or none in the lanes that pass.
    #[inline(always)]
    pub(in crate::playout) fn new(
        grid: &Grid<V, W>,
        stone: &Planes<V, W>,
        own: &Planes<V, W>,
        enemy: &Planes<V, W>,
        atari: &Planes<V, W>,
    ) -> Self {
        let near = planes!(|i| stone.beside(i));
        let captured = near.fill(&planes!(|i| enemy[i] & atari[i]));
        let own_after = planes!(|i| own[i] | stone[i]);
        let enemy_after = planes!(|i| enemy[i] ^ captured[i]);
        let empty = planes!(|i| grid.points[i] ^ own_after[i] ^ enemy_after[i]);

        // A group's liberties change only if it touches the new stone or a captured one.
        let own_touched = planes!(|i| near[i] | captured.beside(i));
        let own_touched = own_touched.fill(&planes!(|i| own[i] & atari[i]));
        let safe = atari::with_two_liberties(&own_after, &enemy_after, &empty);
        let (unsure, suspects) =
            (planes!(|i| stone[i] & !safe[i]), planes!(|i| near[i] & enemy_after[i] & !safe[i]));
        let new_atari =
            atari::groups_in_atari((&unsure, &own_after), (&suspects, &enemy_after), &empty);
        let own_in_atari = planes!(|i| new_atari[i] & own_after[i]);
        Self { own_after, enemy_after, captured, own_touched, new_atari, own_in_atari }
    }
}
