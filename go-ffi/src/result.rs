//! A decision as C gets it.

use std::ffi::c_int;

use go_core::{Move, Size};
use go_engine::{Candidate, Choice, Decision};

/// `playout_candidate`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
struct CCandidate {
    play: c_int,
    playouts: u64,
    win_rate: f64,
    score: f64,
}

/// `playout_result`.
#[derive(Debug)]
#[repr(C)]
pub struct CResult {
    pub(crate) play: c_int,
    resigns: c_int,
    win_rate: f64,
    count: c_int,
    candidates: [CCandidate; Size::MAX.area() + 1],
}

impl CResult {
    pub(crate) fn new(decision: &Decision, number: impl Fn(Move) -> c_int) -> Self {
        let mut candidates = [CCandidate::default(); _];
        for (value, candidate @ Candidate { play, totals, .. }) in
            candidates.iter_mut().zip(&decision.candidates)
        {
            let score = if totals.playouts == 0 { 0.0 } else { candidate.lead(decision.color) };
            let win_rate = candidate.win_rate(decision.color);
            *value = CCandidate { play: number(*play), playouts: totals.playouts, win_rate, score };
        }
        Self {
            play: number(decision.best),
            resigns: (decision.choice == Choice::Resign).into(),
            win_rate: decision.win_rate,
            count: decision.candidates.len() as c_int,
            candidates,
        }
    }
}
