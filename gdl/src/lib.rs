#![doc = include_str!("../README.md")]

mod budget;
mod fault;
mod graph;
mod ground;
mod interpreter;
pub mod kif;
mod lanes;
mod machine;
mod network;
mod pattern;
mod perft;
mod playout;
mod rules;
mod terms;

pub use budget::Budget;
pub use fault::{Error, Fault, RulesError, Warning};
pub use ground::Form;
pub use interpreter::Interpreter;
pub use lanes::{Isa, Lockstep, Numbering};
pub use machine::{Move, State, StateMachine, find_move, goal};
pub use network::{Network, NetworkMachine};
pub use perft::{Perft, perft};
pub use playout::{Job, Line, MAX_MOVES, Outcome, Totals, play_out};
pub use rules::Rules;
