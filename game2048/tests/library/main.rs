//! The library, held to a plain twin of the rules and the search.

mod arbitrary;
mod csv;
mod evaluators;
mod naive;
mod network;
mod reference;
mod rules;
mod search;
mod signature;
mod strategies;
mod text;
mod train;
mod wide;
