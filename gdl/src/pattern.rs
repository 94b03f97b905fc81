//! Terms with variables, and the values that those take. Nothing here recurses deeper than the
//! reader's limit.

use crate::Error;
use crate::terms::{Symbol, Term, Terms};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Pattern {
    Ground(Term),
    /// Variables are numbered within their rule.
    Variable(u32),
    /// A compound term with a variable somewhere inside.
    Compound(Symbol, Box<[Self]>),
}

impl Pattern {
    /// Calls `visit` for each occurrence of a variable.
    pub(crate) fn visit(&self, visit: &mut impl FnMut(u32)) {
        match self {
            Self::Ground(_) => {}
            Self::Variable(variable) => visit(*variable),
            Self::Compound(_, arguments) => arguments.iter().for_each(|one| one.visit(visit)),
        }
    }

    pub(crate) fn renamed(&self, rename: &mut impl FnMut(u32) -> u32) -> Self {
        match self {
            Self::Ground(term) => Self::Ground(*term),
            Self::Variable(variable) => Self::Variable(rename(*variable)),
            Self::Compound(symbol, arguments) => {
                Self::Compound(*symbol, arguments.iter().map(|one| one.renamed(rename)).collect())
            }
        }
    }

    /// The arguments of a compound pattern. A ground term or a variable gives none.
    pub(crate) fn open_arguments(&self) -> &[Self] {
        match self {
            Self::Compound(_, arguments) => arguments,
            _ => &[],
        }
    }

    /// What it is filed under: its term if it is ground, and otherwise [`Term::ANY`].
    pub(crate) fn key(&self) -> Term {
        if let Self::Ground(term) = self { *term } else { Term::ANY }
    }

    /// The arguments of a compound pattern or a ground term.
    pub(crate) fn arguments(&self, terms: &Terms) -> Vec<Self> {
        match self {
            Self::Ground(term) => {
                terms.arguments(*term).iter().copied().map(Self::Ground).collect()
            }
            _ => self.open_arguments().to_vec(),
        }
    }

    /// Whether some term could match both, if each occurrence of a variable could take any value.
    pub(crate) fn overlaps(&self, other: &Self, terms: &Terms) -> bool {
        let symbol = |pattern: &Self| match pattern {
            Self::Ground(term) => Some(terms.symbol(*term)),
            Self::Variable(_) => None,
            Self::Compound(symbol, _) => Some(*symbol),
        };
        match (self, other) {
            (Self::Variable(_), _) | (_, Self::Variable(_)) => true,
            (Self::Ground(one), Self::Ground(other)) => one == other,
            _ if symbol(self) != symbol(other) => false,
            _ => {
                let (own, others) = (self.arguments(terms), other.arguments(terms));
                own.len() == others.len()
                    && own.iter().zip(&others).all(|(own, other)| own.overlaps(other, terms))
            }
        }
    }

    /// Whether a sentence wraps some variable in a function.
    pub(crate) fn has_open_function(&self) -> bool {
        self.open_arguments().iter().any(|argument| matches!(argument, Self::Compound(..)))
    }

    pub(crate) fn size(&self) -> usize {
        1 + self.open_arguments().iter().map(Self::size).sum::<usize>()
    }
}

/// The values of a rule's variables, with a trail of the order in which they were bound.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bindings {
    values: Vec<Term>,
    trail: Vec<u32>,
    /// The arguments of the terms that are being built.
    stack: Vec<Term>,
}

impl Bindings {
    pub(crate) fn clear(&mut self, variables: u32) {
        self.restore(&[]);
        self.values.resize(variables as usize, Term::ANY);
    }

    pub(crate) fn restore(&mut self, values: &[Term]) {
        self.trail.clear();
        self.stack.clear();
        self.values.clear();
        self.values.extend(values);
    }

    pub(crate) fn values(&self) -> &[Term] {
        &self.values
    }

    /// A point in the trail that [`Self::undo`] can go back to.
    pub(crate) fn mark(&self) -> usize {
        self.trail.len()
    }

    pub(crate) fn undo(&mut self, mark: usize) {
        for variable in self.trail.drain(mark..) {
            self.values[variable as usize] = Term::ANY;
        }
    }

    /// Gives a variable a ground value, unless it has another.
    pub(crate) fn bind(&mut self, variable: u32, term: Term) -> bool {
        let value = &mut self.values[variable as usize];
        if *value == Term::ANY {
            *value = term;
            self.trail.push(variable);
        }
        *value == term
    }

    /// Matches `pattern` against `term`, and binds its variables. A part of `term` that holds
    /// [`Term::ANY`] binds nothing. After a failure, some variables may be left bound.
    pub(crate) fn matches_term(&mut self, terms: &Terms, pattern: &Pattern, term: Term) -> bool {
        match pattern {
            Pattern::Ground(own) => *own == term || terms.answers(term, *own),
            Pattern::Variable(variable) => {
                let value = &mut self.values[*variable as usize];
                if *value != Term::ANY {
                    return *value == term || terms.answers(term, *value);
                }
                terms.has_any(term) || self.bind(*variable, term)
            }
            Pattern::Compound(..) if term == Term::ANY => true,
            Pattern::Compound(symbol, own) => {
                let given = terms.arguments(term);
                terms.symbol(term) == *symbol
                    && own.len() == given.len()
                    && own
                        .iter()
                        .zip(given)
                        .all(|(own, &given)| self.matches_term(terms, own, given))
            }
        }
    }

    /// The pattern with its variables' values, and [`Term::ANY`] for those without.
    pub(crate) fn build(&mut self, terms: &mut Terms, pattern: &Pattern) -> Result<Term, Error> {
        self.assemble(pattern, &mut |symbol, arguments| terms.add(symbol, arguments))
    }

    /// The term that [`Self::build`] would return, if it has been interned already.
    pub(crate) fn find(&mut self, terms: &Terms, pattern: &Pattern) -> Option<Term> {
        self.assemble(pattern, &mut |symbol, arguments| terms.find(symbol, arguments).ok_or(()))
            .ok()
    }

    fn assemble<E>(
        &mut self,
        pattern: &Pattern,
        make: &mut impl FnMut(Symbol, &[Term]) -> Result<Term, E>,
    ) -> Result<Term, E> {
        match pattern {
            Pattern::Ground(term) => Ok(*term),
            Pattern::Variable(variable) => Ok(self.values[*variable as usize]),
            Pattern::Compound(symbol, arguments) => {
                let first = self.stack.len();
                let pushed = arguments.iter().try_for_each(|argument| {
                    let term = self.assemble(argument, make)?;
                    self.stack.push(term);
                    Ok(())
                });
                let term = pushed.and_then(|()| make(*symbol, &self.stack[first..]));
                self.stack.truncate(first);
                term
            }
        }
    }
}
