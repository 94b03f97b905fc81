//! What is known of the negations inside a stratum.
//!
//! No fact of a valid sheet depends on its own negation, but its proof may still meet that negation,
//! while it lists answers that it will not use. It then goes on with a guess. If a guess turns out
//! wrong, the outermost proof runs again with better ones. Once all agree with the results, those are
//! the sheet's only stable model.

use rustc_hash::FxHashMap;

use crate::budget::{bytes_of, bytes_of_table};
use crate::terms::Term;

#[derive(Clone, Debug, Default)]
pub(super) struct Negations {
    /// Whether each fact's negation holds, and how sure that is.
    by_fact: FxHashMap<Term, (bool, Status)>,
    /// The facts that were proved inside an unfinished proof, and whether each had a wrong guess.
    unchecked: Vec<(Term, bool)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Status {
    #[default]
    Guess,
    Proving,
    ProvingAndGuessed,
    Proved,
}

impl Negations {
    pub(super) fn clear(&mut self) {
        self.by_fact.clear();
        self.unchecked.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        bytes_of_table::<(Term, u32)>(self.by_fact.capacity()) + bytes_of(&self.unchecked)
    }

    /// Whether the negation of `fact` is taken to hold, or `None` if the caller is now to prove `fact`.
    pub(super) fn look_up_or_start(&mut self, fact: Term) -> Option<bool> {
        let (holds, status) = self.by_fact.entry(fact).or_default();
        *status = match status {
            Status::Guess => Status::Proving,
            Status::Proving | Status::ProvingAndGuessed => Status::ProvingAndGuessed,
            Status::Proved => Status::Proved,
        };
        (*status != Status::Proving).then_some(*holds)
    }

    pub(super) fn finish(&mut self, fact: Term, holds: bool) {
        let old = self.by_fact.insert(fact, (holds, Status::Proved));
        self.unchecked.push((fact, old == Some((!holds, Status::ProvingAndGuessed))));
    }

    /// A point that [`Self::check_since`] can go back to.
    pub(super) fn mark(&self) -> usize {
        self.unchecked.len()
    }

    /// Ends an outermost proof. After a wrong guess, all its results become guesses.
    pub(super) fn check_since(&mut self, mark: usize) {
        let is_wrong = self.unchecked[mark..].iter().any(|&(_, is_wrong)| is_wrong);
        for (fact, _) in self.unchecked.drain(mark..).filter(|_| is_wrong) {
            self.by_fact.entry(fact).or_default().1 = Status::Guess;
        }
    }
}
