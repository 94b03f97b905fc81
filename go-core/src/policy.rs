//! How a playout chooses its moves.

use core::{fmt, str::FromStr};

/// How a playout chooses its moves.
///
/// A side picks among the moves that its policy allows, and passes only when there is none.
/// A playout knows simple ko, and ends after two passes in a row of its own or at the
/// [move limit](crate::Size::move_limit).
///
/// # Candidates and draws
///
/// Every backend plays the same game from the same [`Generator`](crate::Generator), because all
/// follow one procedure: the one below, or that of [`Pattern`](Self::Pattern). A later release may
/// change the procedure. For a policy of your own, use [`CustomPolicy`](crate::CustomPolicy).
///
/// The *candidates* are a cheap superset of the allowed moves. They are the empty points, less:
///
/// - the ko point;
/// - under `Uniform`, the mover's own [eyes](crate::Board::eyes);
/// - each point that was an eye of the opponent's at the start of the opponent's last turn in this
///   playout, if a stone beside it, or a friendly stone beside that one, has another liberty. A
///   move there is always suicide.
///
/// With `n` candidates, the mover draws `k` below `n` and takes the `k`-th in
/// [draw order](crate::lanes::draw_order). If the policy does not allow it, it stops being a
/// candidate for this turn, and the next draw follows. With no candidates the mover passes, and
/// draws nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Policy {
    /// Any legal move that does not fill the mover's own [eye](crate::Board::eyes).
    #[default]
    Uniform,
    /// Any legal move that has an empty neighbour, or captures, or leaves its group with at least
    /// two liberties. These are the "good moves" of Zachary Clifford's GPU player.
    Liberty,
    /// Answers the last move if it can, and avoids self-atari unless it may kill.
    ///
    /// Its candidates are the legal moves outside the mover's own eyes. For each try the mover draws a
    /// *roll* below 100, and then one candidate from the first of these tiers that has any:
    ///
    /// | If the roll is below | The tier |
    /// | --- | --- |
    /// | 75 | The liberties of stones in atari, of either colour, that are joined through such stones to the last move or a neighbour of it. These capture and escape |
    /// | 95 | The middle of an empty region beside the last move, if all its two or more other points are beside the middle |
    /// | 95 | Those of the eight points around the last move that fit a [shape](crate::shapes) |
    /// | 90 | Captures anywhere |
    /// | | All candidates that have not been deferred |
    /// | | The deferred candidates |
    ///
    /// The second draw is made even if there is no candidate, and the mover then passes.
    ///
    /// A *self-atari* captures nothing and leaves its group with one liberty. It is a *sacrifice* if the
    /// group has at most two stones, or if every enemy stone beside it is then in atari and taking it
    /// would leave room for just one eye. A sacrifice is played if it comes from the last tier, or from
    /// the one before with a roll of 50 or more. Otherwise it is *deferred* for this turn, and left out of
    /// every tier but the last. Any other self-atari stops being a candidate for this turn. After either,
    /// the next try follows.
    Pattern,
}

impl Policy {
    /// Every policy.
    pub const ALL: &[Self] = &[Self::Uniform, Self::Liberty, Self::Pattern];

    /// The name that [`FromStr`] reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Uniform => "uniform",
            Self::Liberty => "liberty",
            Self::Pattern => "pattern",
        }
    }
}

impl fmt::Display for Policy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Policy {
    type Err = ParsePolicyError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = |policy: &Self| text.eq_ignore_ascii_case(policy.name());
        Self::ALL.iter().copied().find(named).ok_or(ParsePolicyError)
    }
}

/// The text names no policy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParsePolicyError;

impl fmt::Display for ParsePolicyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a policy is one of:")?;
        Policy::ALL.iter().try_for_each(|policy| write!(f, " {policy}"))
    }
}

impl core::error::Error for ParsePolicyError {}
