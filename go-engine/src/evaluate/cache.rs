//! Recent evaluations, by position, so that a transposition is not evaluated again.

use std::sync::Arc;

use go_core::{Game, Move, PointSet};

use super::Expansion;

/// A hash table in which a new entry replaces the one in its slot. It serves one komi and one ruleset.
#[derive(Default)]
pub(crate) struct Cache {
    slots: Vec<Option<(u64, Arc<Expansion>)>>,
}

impl Cache {
    /// A cache that takes at most `bytes` when it is full, on a board with `area` points.
    pub(crate) fn new(area: usize, bytes: usize) -> Self {
        let each = Expansion::most_bytes(area) + size_of::<Option<(u64, Arc<Expansion>)>>();
        Self { slots: vec![None; bytes / each] }
    }

    /// A key for all that an evaluation's truth depends on: the position, the `legal` points that superko
    /// leaves, the prisoners, and whether a pass would end the game. The order of earlier moves is left
    /// out. A network sees it, but only as a hint.
    pub(crate) fn key(game: &Game, legal: &PointSet) -> u64 {
        let passes = game.moves().rev().take(2).take_while(|&(_, play)| play == Move::Pass).count();
        let prisoners = go_core::Color::BOTH.map(|color| game.captures(color) as u64);
        let is_territory = game.rules().scoring == go_core::Scoring::Territory;
        let balance = if is_territory { prisoners[0].wrapping_sub(prisoners[1]) } else { 0 };
        let rows = (0..game.size().get()).map(|row| legal.row(row).into());
        rows.chain([passes as u64, balance]).fold(game.position().key(), mix)
    }

    pub(crate) fn get(&self, key: u64) -> Option<Arc<Expansion>> {
        let (stored, expansion) = self.slots[self.slot(key)?].as_ref()?;
        (*stored == key).then(|| Arc::clone(expansion))
    }

    pub(crate) fn insert(&mut self, key: u64, expansion: &Arc<Expansion>) {
        if let Some(slot) = self.slot(key) {
            self.slots[slot] = Some((key, Arc::clone(expansion)));
        }
    }

    fn slot(&self, key: u64) -> Option<usize> {
        key.checked_rem(self.slots.len() as u64).map(|slot| slot as usize)
    }
}

/// Folds `word` into `hash`, so that each bit of either changes about half of the result's.
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let spread = |bits: u64| (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = spread(spread(hash ^ word).wrapping_add(1));
    mixed ^ mixed >> 32
}
