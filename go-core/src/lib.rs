#![doc = include_str!("../README.md")]
#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod backend;
mod batch;
mod bitboard;
mod board;
mod color;
mod contract;
mod counts;
mod diagram;
#[cfg(feature = "alloc")]
mod game;
mod index;
mod key;
pub mod labels;
pub mod lanes;
mod pass_alive;
mod playout;
mod point;
mod point_set;
mod policy;
mod position;
mod random;
mod rules;
mod score;
pub mod shapes;
mod size;
mod summary;
mod symmetry;
mod totals;

// Earlier releases call `ThreadTeam` `Team`, which is also the name of ggp-merge's team of searches.
pub use backend::{Backend, BackendError, Runner, Scalar, ThreadTeam, ThreadTeam as Team};
pub use batch::{Batch, BatchError, Job};
pub use bitboard::Bitboard;
pub use board::{Board, IllegalMove, SetupError};
pub use color::{Color, ParseColorError};
pub use counts::{LeafQueue, PointCounts};
pub use diagram::DiagramError;
#[cfg(feature = "alloc")]
pub use game::Game;
pub use labels::LabelGrid;
pub use pass_alive::PassAlive;
pub use playout::{CustomPolicy, Playout};
pub use point::{Move, ParsePointError, Point};
pub use point_set::{PointSet, Points};
pub use policy::{ParsePolicyError, Policy};
pub use position::Position;
pub use random::Generator;
pub use rules::{HandicapBonus, KoRule, ParseRulesetError, Ruleset, Scoring};
pub use score::{Komi, KomiError, Ownership, Score};
pub use size::{Size, SizeError};
pub use summary::Summary;
pub use symmetry::Symmetry;
pub use totals::{PointTotals, Totals};
