//! Estimates the budget at which an opponent would win half of the games, from matches at other
//! budgets.

/// Games against one opponent.
#[derive(Clone, Copy, Debug)]
pub(super) struct Match {
    /// `the opponent's playouts / one worker's playouts`.
    pub(super) factor: f64,
    pub(super) games: u32,
    /// The team's wins. A draw counts 0.5, which makes the interval a little too wide.
    pub(super) wins: f64,
}

/// A factor, with its 95% interval.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub(super) factor: f64,
    pub(super) interval: [f64; 2],
}

/// Logistic regression, by Newton's method: fits `logit(P(win)) = base + slope * log2(factor)`, and
/// solves it for `P(win) = 0.5`. The interval is by the delta method. `None` unless the slope is
/// significantly negative.
pub(super) fn break_even_factor(matches: &[Match]) -> Option<Estimate> {
    let (mut base, mut slope, mut information) = (0.0, 0.0, [0.0; 3]);
    for _ in 0..30 {
        let mut gradient = [0.0; 2];
        information = [0.0; 3];
        for &Match { factor, games, wins } in matches {
            let (x, games) = (factor.log2(), f64::from(games));
            let chance = 1.0 / (1.0 + f64::exp(-base - slope * x));
            let (surplus, weight) = (wins - games * chance, games * chance * (1.0 - chance));
            gradient = [gradient[0] + surplus, gradient[1] + surplus * x];
            information = [0, 1, 2].map(|power| information[power] + weight * x.powi(power as i32));
        }
        let [a, b, c] = information;
        base += (c * gradient[0] - b * gradient[1]) / (a * c - b * b);
        slope += (a * gradient[1] - b * gradient[0]) / (a * c - b * b);
    }
    let ([a, b, c], level) = (information, -base / slope);
    let variance = (c - 2.0 * level * b + level * level * a) / (a * c - b * b) / (slope * slope);
    let interval = [-1.96, 1.96].map(|z| (level + z * variance.sqrt()).exp2());
    let is_clear = slope < -1.96 * (a / (a * c - b * b)).sqrt() && interval[1].is_finite();
    is_clear.then_some(Estimate { factor: level.exp2(), interval })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(wins: [u32; 3]) -> Option<Estimate> {
        break_even_factor(&[0, 1, 2].map(|at| Match {
            factor: f64::from(1 << at),
            games: 100,
            wins: wins[at].into(),
        }))
    }

    #[test]
    fn odds_that_fall_fourfold_with_each_doubling_worked_out_on_paper() {
        // The information at the level is 16 + 25 + 16, and the slope is ln 4.
        let (Estimate { factor, interval }, margin) =
            (fit([80, 50, 20]).unwrap(), 1.96 / 57_f64.sqrt() / 4_f64.ln());
        assert!((factor - 2.0).abs() < 1e-9 && (interval[1] - (1.0 + margin).exp2()).abs() < 1e-9);
        assert!((fit([50, 25, 10]).unwrap().factor - 1.0).abs() < 1e-9);
    }

    #[test]
    fn games_without_a_trend_give_no_estimate() {
        assert!(
            [[0; 3], [100; 3], [50, 52, 48], [20, 50, 80]].map(fit).iter().all(Option::is_none)
        );
    }
}
