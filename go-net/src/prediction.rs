//! A network's raw outputs, turned into probabilities and points.

use go_core::{Color, KoRule, Move, PointSet, Scoring};

use crate::{Network, Query, RawOutput, Session, kernels::Kernels, math::softplus};

/// What a network says of a position. All but the policy is from Black's side.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// The probability of each move of the side to move, by [`Move::index`]. Illegal moves have 0.
    pub policy: Vec<f32>,
    /// The chance that Black wins, in which a draw or a game without a result counts half.
    pub win_rate: f32,
    /// The chance that a cycle leaves the game without a result. It is 0 under area scoring with superko.
    pub no_result: f32,
    /// Black's lead: the points of komi that would make the game even.
    pub lead: f32,
    /// The mean of the final score. It exaggerates a lead, since the side behind takes risks.
    pub score_mean: f32,
    /// The standard deviation of the final score.
    pub score_stdev: f32,
    /// Who will own each point, by [`Point::index`](go_core::Point::index): 1 for Black, -1 for White.
    pub ownership: Vec<f32>,
    /// How far the win rate is likely to move within a few moves. KataGo's `shorttermWinlossError` is
    /// twice this. Model version 8 does not say.
    pub shortterm_win_rate_error: Option<f32>,
    /// How far the score is likely to move within a few moves. Model version 8 does not say.
    pub shortterm_score_error: Option<f32>,
}

impl Prediction {
    /// Overwrites everything with what `raw` says about `query`, where `legal` points can be played.
    pub(crate) fn read(
        &mut self,
        raw: &RawOutput,
        query: &Query<'_>,
        legal: &PointSet,
        session: &Session,
    ) {
        let (network, kernels) = (session.network(), session.kernels());
        let (game, size) = (query.game(), query.game().size());
        let for_black = if game.position().to_move() == Color::Black { 1.0 } else { -1.0 };

        let pass = Move::Pass.index(size);
        self.policy.clear();
        self.policy.resize(pass + 1, f32::NEG_INFINITY);
        self.policy[pass] = raw.policy[pass];
        for point in legal {
            self.policy[point.index(size)] = raw.policy[query.network_index(point)];
        }
        softmax(kernels, &mut self.policy);

        self.ownership.resize(size.area(), 0.0);
        for point in size.points() {
            self.ownership[point.index(size)] = raw.ownership[query.network_index(point)];
        }
        kernels.tanh_each(&mut self.ownership);
        self.ownership.iter_mut().for_each(|owner| *owner *= for_black);

        let mut outcomes = raw.value;
        if game.rules().ko != KoRule::Simple && game.rules().scoring == Scoring::Area {
            outcomes[2] = f32::NEG_INFINITY;
        }
        softmax(kernels, &mut outcomes);
        let [win, loss, no_result] = outcomes;
        (self.win_rate, self.no_result) = (0.5 + 0.5 * for_black * (win - loss), no_result);

        // The network's scores are for games with a result. The others count as a score of 0.
        let ([mean, stdev, lead, ..], scale) = (raw.misc, network.multipliers());
        let (mean, stdev) = (mean * scale.score_mean, softplus(stdev) * scale.score_stdev);
        let has_result = 1.0 - no_result;
        self.lead = for_black * has_result * lead * scale.lead;
        self.score_mean = for_black * has_result * mean;
        self.score_stdev = (has_result * (stdev * stdev + no_result * mean * mean)).sqrt();

        let errors = shortterm_errors(raw, network);
        self.shortterm_win_rate_error = errors.map(|[value, _]| value / 2.0);
        self.shortterm_score_error = errors.map(|[_, score]| score);
    }

    /// Finite outputs can still overflow when they are scaled.
    pub(crate) fn is_finite(&self) -> bool {
        let errors = [self.shortterm_win_rate_error, self.shortterm_score_error];
        let scores = [self.lead, self.score_mean, self.score_stdev];
        scores.into_iter().chain(errors.into_iter().flatten()).all(f32::is_finite)
    }
}

/// The errors of the value, which runs from -1 to 1, and of the score.
fn shortterm_errors(raw: &RawOutput, network: &Network) -> Option<[f32; 2]> {
    let ([.., value, score], scale) = (raw.misc, network.multipliers());
    let scaled = [(value, scale.shortterm_value_error), (score, scale.shortterm_score_error)];
    match network.version() {
        ..=8 => None,
        9 => Some([softplus(value), 10.0 * softplus(score)]),
        10..=13 => Some(scaled.map(|(raw, scale)| (softplus(raw) * scale).sqrt())),
        _ => Some(scaled.map(|(raw, scale)| softplus(raw / 2.0) * scale.sqrt())),
    }
}

/// A logit of minus infinity becomes exactly 0.
fn softmax(kernels: Kernels, logits: &mut [f32]) {
    let highest = logits.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    kernels.exp_each(logits, highest);
    let sum: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|share| *share /= sum);
}
