//! The library, held to a plain twin of the rules and the search.

mod arbitrary;
mod naive;
mod reference;
mod rules;
mod search;
mod strategies;
mod text;
