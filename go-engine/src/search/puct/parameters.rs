//! The numbers that shape the search with an evaluator.

use std::ops::RangeInclusive;

/// Declares each parameter once: its doc, its default and its range.
macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $default:literal in $range:expr;)*) => {
        /// The numbers that shape the search with an [`Evaluator`](crate::Evaluator).
        ///
        /// The search maximises a *utility*: `2 * win rate - 1`, plus two terms for the score.
        ///
        /// ```
        /// let mut settings = go_engine::Settings::default();
        /// settings.puct.root_noise = 0.25;
        /// settings.puct.set("temperature", 1.0)?;
        /// assert!(settings.puct.set("temperature", -1.0).is_err());
        /// # Ok::<(), go_engine::PuctError>(())
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct Puct {
            $($(#[$doc])* pub $name: f32,)*
        }

        impl Default for Puct {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Puct {
            /// The names of the fields.
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];

            fn field(&mut self, name: &str) -> Option<(&mut f32, RangeInclusive<f32>)> {
                match name {
                    $(stringify!($name) => Some((&mut self.$name, $range)),)*
                    _ => None,
                }
            }

            /// Checks every field against its range. A search does so before it starts.
            pub fn check(&self) -> Result<(), PuctError> {
                $(check(stringify!($name), self.$name, $range)?;)*
                Ok(())
            }
        }
    };
}

parameters! {
    /// `c` in PUCT's bonus, `c * prior * sqrt(parent's visits) / (1 + visits)`.
    exploration = 1.0 in 0.0..=100.0;
    /// `c` grows by `exploration_growth * ln(1 + parent's visits / 500)`.
    exploration_growth = 0.45 in 0.0..=100.0;
    /// How far `c` follows the spread of the utilities below a node: not at all at 0, in proportion at 1.
    exploration_by_spread = 0.85 in 0.0..=1.0;
    /// First-play urgency: an unvisited move starts at its parent's utility, less
    /// `fpu_reduction * sqrt(sum of the visited moves' priors)`.
    fpu_reduction = 0.2 in 0.0..=10.0;
    /// Takes the place of `fpu_reduction` at the root.
    root_fpu_reduction = 0.2 in 0.0..=10.0;
    /// The most utility for the score, on a wide curve around 0.
    score_utility = 0.1 in 0.0..=10.0;
    /// The most utility for the score, on a narrow curve around the score that the root expects. It keeps
    /// single points worth playing for in a game that is already decided.
    relative_score_utility = 0.3 in 0.0..=10.0;
    /// A child counts in its parent's mean by `P(it is no worse than the mean) ^ value_weighting`.
    value_weighting = 0.25 in 0.0..=4.0;
    /// The share of the evaluator's error in similar positions by which a leaf's utility is corrected.
    bias_correction = 0.45 in 0.0..=1.0;
    /// The move is chosen by its utility less this many standard errors. At 0, the most visited is.
    lcb_deviations = 5.0 in 0.0..=100.0;
    /// To be chosen by that lower bound, a move needs this share of the most visited move's visits.
    lcb_visit_share = 0.15 in 0.0..=1.0;
    /// How many lost visits a leaf counts as while it is being evaluated.
    virtual_loss = 1.0 in 0.01..=100.0;
    /// All threads together evaluate at most this share of the root's visits at once, or one leaf each. A
    /// batch's leaves are selected before any result is known, which costs most in a small tree.
    in_flight_share = 0.0625 in 0.0..=1.0;
    /// Takes the place of `in_flight_share` under a time limit, where a larger batch also brings more visits.
    timed_in_flight_share = 0.25 in 0.0..=1.0;
    /// For self-play: the share of Dirichlet noise in the root's priors. AlphaZero has 0.25.
    root_noise = 0.0 in 0.0..=1.0;
    /// The noise's alpha is `noise_concentration / legal moves`.
    noise_concentration = 10.83 in 0.1..=1e4;
    /// For self-play: above 0, a move is drawn in proportion to `visits ^ (1 / temperature)`.
    temperature = 0.0 in 0.0..=100.0;
    /// The temperature applies to this many moves at the start of a game.
    temperature_moves = 1e6 in 0.0..=1e6;
}

impl Puct {
    /// Sets the field called `name`, if `value` is in its range.
    pub fn set(&mut self, name: &str, value: f32) -> Result<(), PuctError> {
        let unknown = || PuctError(format!("{name:?} is none of {}", Self::NAMES.join(", ")));
        let (field, range) = self.field(name).ok_or_else(unknown)?;
        check(name, value, range)?;
        *field = value;
        Ok(())
    }
}

fn check(name: &str, value: f32, range: RangeInclusive<f32>) -> Result<(), PuctError> {
    let (low, high) = (range.start(), range.end());
    let refusal = || PuctError(format!("{name} is from {low} to {high}, and not {value}"));
    range.contains(&value).then_some(()).ok_or_else(refusal)
}

/// A parameter of [`Puct`] is unknown, or out of its range.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PuctError(String);
