//! Relations, literals and rules, as the reasoners see them.

use crate::pattern::Pattern;
use crate::terms::{Symbol, Term};

/// A name with an arity. The reserved ones come first, in the order of [`RESERVED`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct RelationId(pub(crate) u32);

pub(crate) const RESERVED: [(&str, usize); 10] = [
    ("role", 1),
    ("init", 1),
    ("true", 1),
    ("does", 2),
    ("next", 1),
    ("legal", 2),
    ("goal", 2),
    ("terminal", 0),
    ("base", 1),
    ("input", 2),
];

impl RelationId {
    pub(crate) const ROLE: Self = Self(0);
    pub(crate) const INIT: Self = Self(1);
    pub(crate) const TRUE: Self = Self(2);
    pub(crate) const DOES: Self = Self(3);
    pub(crate) const NEXT: Self = Self(4);
    pub(crate) const LEGAL: Self = Self(5);
    pub(crate) const GOAL: Self = Self(6);
    pub(crate) const TERMINAL: Self = Self(7);
    pub(crate) const BASE: Self = Self(8);
    pub(crate) const INPUT: Self = Self(9);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn is_reserved(self) -> bool {
        self.index() < RESERVED.len()
    }

    pub(crate) fn reserved(word: &str) -> Option<Self> {
        let found_at = RESERVED.iter().position(|(name, _)| name.eq_ignore_ascii_case(word))?;
        Some(Self(found_at as u32))
    }
}

/// What a relation's truth depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Scope {
    Game,
    State,
    Move,
}

#[derive(Clone, Debug)]
pub(crate) struct Relation {
    pub(crate) symbol: Symbol,
    pub(crate) facts: Vec<Term>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) scope: Scope,
    /// Mutually recursive relations share a stratum, which is above those of everything else that
    /// they need.
    pub(crate) stratum: u32,
}

impl Relation {
    pub(crate) fn new(symbol: Symbol) -> Self {
        Self { symbol, facts: Vec::new(), rules: Vec::new(), scope: Scope::Game, stratum: 0 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sentence {
    pub(crate) relation: RelationId,
    pub(crate) pattern: Pattern,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Literal {
    Holds(Sentence),
    Not(Sentence),
    /// `distinct`, or its negation.
    Compare {
        terms: Box<[Pattern; 2]>,
        are_equal: bool,
    },
}

impl Literal {
    pub(crate) fn sentence(&self) -> Option<&Sentence> {
        match self {
            Self::Holds(sentence) | Self::Not(sentence) => Some(sentence),
            Self::Compare { .. } => None,
        }
    }

    pub(crate) fn positive(&self) -> Option<&Sentence> {
        self.sentence().filter(|_| matches!(self, Self::Holds(_)))
    }

    pub(crate) fn patterns(&self) -> &[Pattern] {
        match self {
            Self::Holds(sentence) | Self::Not(sentence) => std::slice::from_ref(&sentence.pattern),
            Self::Compare { terms, .. } => &terms[..],
        }
    }

    /// The same literal, with each of its patterns changed.
    pub(crate) fn map(&self, mut change: impl FnMut(&Pattern) -> Pattern) -> Self {
        let mut sentence =
            |own: &Sentence| Sentence { relation: own.relation, pattern: change(&own.pattern) };
        match self {
            Self::Holds(own) => Self::Holds(sentence(own)),
            Self::Not(own) => Self::Not(sentence(own)),
            Self::Compare { terms, are_equal } => Self::Compare {
                terms: Box::new(terms.each_ref().map(change)),
                are_equal: *are_equal,
            },
        }
    }

    /// Its variables, sorted and without repeats.
    pub(crate) fn variables(&self) -> Vec<u32> {
        variables(self.patterns())
    }
}

/// The patterns' variables, sorted and without repeats.
pub(crate) fn variables<'a>(patterns: impl IntoIterator<Item = &'a Pattern>) -> Vec<u32> {
    let mut found = Vec::new();
    patterns.into_iter().for_each(|pattern| pattern.visit(&mut |variable| found.push(variable)));
    found.sort_unstable();
    found.dedup();
    found
}

/// A safe rule without `or`. Each test in its body comes after the literals that bind it.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) head: Sentence,
    pub(crate) body: Box<[Literal]>,
    pub(crate) variables: u32,
    pub(crate) line: u32,
}

impl Rule {
    /// The sentences of its body, negated or not.
    pub(crate) fn sentences(&self) -> impl Iterator<Item = &Sentence> + Clone {
        self.body.iter().filter_map(Literal::sentence)
    }
}

/// A fact or a rule, as it is written.
#[derive(Debug)]
pub(crate) struct Statement<'a> {
    pub(crate) line: u32,
    pub(crate) head: Sentence,
    /// The body in conjunctive normal form: every clause must hold, and one holds if any of its
    /// literals does.
    pub(crate) clauses: Vec<Vec<Literal>>,
    pub(crate) variables: Vec<&'a str>,
}

impl Statement<'_> {
    pub(crate) fn literals(&self) -> impl Iterator<Item = &Literal> + Clone {
        self.clauses.iter().flatten()
    }

    pub(crate) fn sentences(&self) -> impl Iterator<Item = &Sentence> + Clone {
        self.literals().filter_map(Literal::sentence)
    }
}

/// The variables that every literal of a clause binds. Only sentences for which `counts` is true
/// bind any.
pub(crate) fn bound_by(clause: &[Literal], counts: impl Fn(&Sentence) -> bool) -> Vec<u32> {
    let own = |literal: &Literal| match literal.positive() {
        Some(sentence) if counts(sentence) => literal.variables(),
        _ => Vec::new(),
    };
    let common = |mut common: Vec<u32>, other: Vec<u32>| {
        common.retain(|variable| other.binary_search(variable).is_ok());
        common
    };
    clause.iter().map(own).reduce(common).unwrap_or_default()
}
