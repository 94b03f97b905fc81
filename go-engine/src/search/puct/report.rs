//! What the tree says: the ranking of the root's moves, their variations, and ownership.

use go_core::Move;

use super::tree::{Means, NodeId, ROOT, Tree};
use crate::engine::analysis::Statistics;
use crate::evaluate::sign;
use crate::search::Request;
use crate::{Analysis, Candidate, PredictedOwnership, Variation};

/// A subtree with less than this share of the visits gives only its top node's ownership.
const MIN_OWNERSHIP_SHARE: f32 = 1.0 / 256.0;

impl Tree {
    /// The root's visited moves, best first: by weight, but the best lower bound leads.
    fn ranking(&self) -> Vec<(Move, f32, NodeId)> {
        let mut ranking = Vec::from_iter(self.visited(ROOT));
        ranking.sort_by(|one, other| self[other.2].weight.total_cmp(&self[one.2].weight));
        let puct = &self.utility.puct;
        let Some(most) = ranking.first().map(|edge| self[edge.2].weight) else {
            // With only the root evaluated, the highest prior stands in with the root's own value.
            return Vec::from_iter(
                self[ROOT].moves().first().map(|&(play, prior)| (play, prior, ROOT)),
            );
        };
        let mut best = 0;
        for (place, &(.., child)) in ranking.iter().enumerate() {
            if puct.lcb_deviations > 0.0
                && self[child].weight >= puct.lcb_visit_share * most
                && self.lower_bound(child) > self.lower_bound(ranking[best].2)
            {
                best = place;
            }
        }
        ranking[..=best].rotate_right(1);
        ranking
    }

    /// By how many visits the move that would be played leads every other. It is 0 if it does not lead.
    pub(super) fn lead_of_best(&self) -> u64 {
        let ranking = self.ranking();
        let mut visits = ranking.iter().map(|edge| self[edge.2].visits);
        let best = visits.next().unwrap_or(0);
        best.saturating_sub(visits.max().unwrap_or(0))
    }

    /// The low end of the utility of one of the root's children, for the side to move at the root.
    fn lower_bound(&self, id: NodeId) -> f32 {
        sign(self.color) * self[id].means.utility - self.margin(id)
    }

    /// `lcb_deviations` standard errors of a node's utility.
    fn margin(&self, id: NodeId) -> f32 {
        let (Means { utility, utility_squared, .. }, weight) = (self[id].means, self[id].weight);
        // A few visits may agree by chance, so the variance starts wide and is soon left to the data.
        let prior = self.utility.limit().powi(2) / (1.0 + weight.powi(3));
        let variance = (utility_squared - utility * utility).max(0.0) + prior;
        self.utility.puct.lcb_deviations * (variance / weight).sqrt()
    }

    /// Every move that the request allows, best first. Unvisited ones follow in the order of their priors.
    pub(super) fn candidates(&self, request: &Request<'_>) -> Vec<Candidate> {
        let size = request.game.size();
        let mut is_left = vec![false; size.area() + 1];
        request.moves().iter().for_each(|play| is_left[play.index(size)] = true);
        let visited =
            self.ranking().into_iter().map(|(play, _, id)| self.candidate(request, play, id));
        let others = self[ROOT].moves().iter().map(|edge| edge.0).chain(request.moves());
        let all = visited.chain(others.map(Candidate::unvisited));
        all.filter(|one| std::mem::take(&mut is_left[one.play.index(size)])).collect()
    }

    fn candidate(&self, request: &Request<'_>, play: Move, id: NodeId) -> Candidate {
        let Means { win_rate, score, .. } = self[id].means;
        Candidate::evaluated(
            play,
            self[id].visits,
            win_rate.clamp(0.0, 1.0).into(),
            score.into(),
            request.komi,
        )
    }

    pub(super) fn analysis(&self, request: &Request<'_>) -> Analysis {
        let variation = |(play, prior, id): (Move, f32, NodeId)| {
            let candidate = self.candidate(request, play, id);
            let mut variation =
                Variation::new(&candidate, self.principal_variation(id), prior.into());
            // A margin of utility is twice that of the win rate, whose range is half as wide.
            let margin = f64::from(self.margin(id));
            variation.lower_bound = (candidate.win_rate(self.color) - margin / 2.0).max(0.0);
            variation.statistics = self.statistics(id);
            variation.statistics.utility_margin = margin;
            variation.ownership = self.ownership(id).filter(|_| request.wants_moves_ownership);
            variation
        };
        Analysis {
            color: request.color,
            komi: request.komi,
            variations: self.ranking().into_iter().map(variation).collect(),
            ownership: self.ownership(ROOT),
            root: self.statistics(ROOT),
            result: None,
        }
    }

    fn statistics(&self, id: NodeId) -> Statistics {
        let Means { utility, win_rate, score, score_squared, .. } = self[id].means;
        Statistics {
            visits: self[id].visits,
            black_win_rate: win_rate.clamp(0.0, 1.0).into(),
            score: score.into(),
            score_stdev: (score_squared - score * score).max(0.0).sqrt().into(),
            black_utility: utility.into(),
            utility_margin: 0.0,
        }
    }

    /// The most searched line from a node, with the visits after each move.
    fn principal_variation(&self, mut id: NodeId) -> Vec<(Move, u64)> {
        let mut line = Vec::new();
        // Of equal moves the first is taken, which has the higher prior.
        while let Some((play, _, child)) = self
            .visited(id)
            .min_by(|one, other| self[other.2].weight.total_cmp(&self[one.2].weight))
        {
            line.push((play, self[child].visits));
            id = child;
        }
        line
    }

    /// The evaluator's ownership, averaged over the visits below a node. It is `None` if it gives none.
    pub(super) fn ownership(&self, top: NodeId) -> Option<PredictedOwnership> {
        let area = self[ROOT].expansion.as_ref()?.ownership().len();
        let (mut sums, mut squares, mut total) = (vec![0.0; area], vec![0.0; area], 0.0);
        let mut stack = vec![(top, 1.0)];
        while let Some((id, share)) = stack.pop() {
            let Some(expansion) = &self[id].expansion else { continue };
            let children = self.visited(id).filter(|_| share >= MIN_OWNERSHIP_SHARE);
            let weights = 1.0 + children.clone().map(|edge| self[edge.2].weight).sum::<f32>();
            stack.extend(children.map(|(.., child)| (child, share * self[child].weight / weights)));
            if expansion.ownership().len() == area {
                total += share / weights;
                for ((sum, square), owner) in
                    sums.iter_mut().zip(&mut squares).zip(expansion.ownership())
                {
                    *sum += share / weights * owner;
                    *square += share / weights * owner * owner;
                }
            }
        }
        let mean = Vec::from_iter(sums.iter().map(|sum| (sum / total).clamp(-1.0, 1.0)));
        let stdev = |(square, mean): (&f32, &f32)| (square / total - mean * mean).max(0.0).sqrt();
        let stdev = squares.iter().zip(&mean).map(stdev).collect();
        (area > 0 && total > 0.0).then_some(PredictedOwnership { mean, stdev })
    }
}
