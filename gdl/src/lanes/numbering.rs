//! Numbers for a game's facts and moves, in the order of their spellings.

use crate::network::Gates;
use crate::terms::Term;

/// A number for each fact that could ever be true, and for each move that a role could ever have. They are sorted
/// by spelling, so they do not depend on the order of the rules.
#[derive(Debug)]
pub struct Numbering {
    pub(super) facts: Sorted,
    pub(super) moves: Vec<Sorted>,
}

#[derive(Debug)]
pub(super) struct Sorted {
    spellings: Vec<String>,
    /// Where the network has each.
    pub(super) indices: Vec<usize>,
}

impl Numbering {
    pub(crate) fn new(gates: &Gates) -> Self {
        let sorted = |terms: &[Term]| {
            let mut pairs =
                Vec::from_iter(terms.iter().map(|&term| gates.terms.spell(term)).zip(0..));
            pairs.sort_unstable();
            let (spellings, indices) = pairs.into_iter().unzip();
            Sorted { spellings, indices }
        };
        Self {
            facts: sorted(&gates.facts),
            moves: gates.roles.iter().map(|role| sorted(&role.moves)).collect(),
        }
    }

    /// The facts, as the rules spell them.
    pub fn facts(&self) -> &[String] {
        &self.facts.spellings
    }

    /// The moves of each role in turn, as the rules spell them.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = &[String]> {
        self.moves.iter().map(|moves| &moves.spellings[..])
    }

    /// The most moves that any role has.
    pub fn most_moves(&self) -> usize {
        self.moves().map(<[String]>::len).max().unwrap_or(0)
    }
}
