//! One line of analysis, as Leela Zero or KataGo writes it. All values are for the side to move.

use go_core::Color;

use super::stream_options::{Dialect, Stream};
use crate::engine::analysis::Statistics;
use crate::evaluate::sign;
use crate::{Analysis, PredictedOwnership, Variation};

impl Stream {
    /// It is never empty, since a search always makes a visit. `ownership` is shown if the analysis has none.
    pub(super) fn line(
        &self,
        analysis: &Analysis,
        ownership: Option<&PredictedOwnership>,
    ) -> String {
        let shown = analysis.variations.iter().take(self.max_moves).enumerate();
        let mut parts = Vec::from_iter(shown.map(|(order, variation)| match self.dialect {
            Dialect::Leela => self.leela_info(order, variation),
            Dialect::Kata => self.kata_info(order, variation),
        }));
        if self.extras.root_info {
            parts.push(format!("rootInfo {}", self.means(&analysis.root)));
        }
        if let Some(ownership) = analysis.ownership.as_ref().or(ownership) {
            let wanted = [self.extras.ownership, self.extras.ownership_stdev];
            parts.extend(self.ownership_fields("ownership", ownership, wanted));
        }
        parts.join(" ")
    }

    fn leela_info(&self, order: usize, variation: &Variation) -> String {
        let Variation { play, totals, prior, lower_bound, .. } = variation;
        let [rate, prior, lcb] = [variation.win_rate(self.color), *prior, *lower_bound]
            .map(|share| (share * 1e4).round() as u32);
        let (visits, pv) = (totals.playouts, field("pv", variation.moves()));
        format!(
            "info move {play} visits {visits} winrate {rate} prior {prior} lcb {lcb} order {order} {pv}"
        )
    }

    fn kata_info(&self, order: usize, variation: &Variation) -> String {
        let Variation { play, prior, lower_bound, statistics, follow_up_visits, .. } = variation;
        let (means, visits) = (self.means(statistics), statistics.visits);
        let utility_lcb =
            f64::from(sign(self.color)) * statistics.black_utility - statistics.utility_margin;
        let mut parts = vec![
            format!(
                "info move {play} {means} edgeVisits {visits} prior {prior:.6} lcb {lower_bound:.6}"
            ),
            format!("utilityLcb {utility_lcb:.6} order {order}"),
            field("pv", variation.moves()),
        ];
        // A tree has one edge into each node, so the two lists are the same.
        for (name, is_wanted) in
            [("pvVisits", self.extras.pv_visits), ("pvEdgeVisits", self.extras.pv_edge_visits)]
        {
            parts.extend(
                is_wanted.then(|| field(name, [&visits].into_iter().chain(follow_up_visits))),
            );
        }
        if let Some(ownership) = &variation.ownership {
            let wanted = [self.extras.moves_ownership, self.extras.moves_ownership_stdev];
            parts.extend(self.ownership_fields("movesOwnership", ownership, wanted));
        }
        parts.join(" ")
    }

    /// The search keeps one score, so it stands for KataGo's three.
    fn means(&self, statistics: &Statistics) -> String {
        let &Statistics { visits, black_win_rate, score_stdev, .. } = statistics;
        let rate = if self.color == Color::Black { black_win_rate } else { 1.0 - black_win_rate };
        let [utility, lead] = [statistics.black_utility, statistics.score]
            .map(|value| f64::from(sign(self.color)) * value);
        format!(
            "visits {visits} utility {utility:.6} winrate {rate:.6} scoreMean {lead:.3} \
             scoreStdev {score_stdev:.3} scoreLead {lead:.3} scoreSelfplay {lead:.3} weight {visits}"
        )
    }

    fn ownership_fields(
        &self,
        name: &str,
        PredictedOwnership { mean, stdev }: &PredictedOwnership,
        [wants_mean, wants_stdev]: [bool; 2],
    ) -> impl Iterator<Item = String> + use<> {
        let list = |name: &str, values: &[f32], sign: f32| {
            field(name, values.iter().map(|value| format!("{:.4}", sign * value)))
        };
        let mean = wants_mean.then(|| list(name, mean, sign(self.color)));
        mean.into_iter().chain(wants_stdev.then(|| list(&format!("{name}Stdev"), stdev, 1.0)))
    }
}

/// A name, and then its values.
fn field(name: &str, values: impl Iterator<Item: std::fmt::Display>) -> String {
    name.to_owned() + &String::from_iter(values.map(|value| format!(" {value}")))
}
