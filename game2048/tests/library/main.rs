//! The library, held to a plain twin of the rules and the search.

mod arbitrary;
mod naive;
mod reference;
mod rules;
mod search;
mod signature;
mod strategies;
mod text;
