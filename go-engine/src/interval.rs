//! How sure a share of wins is.

/// The normal quantile that leaves 2.5% in each tail.
const Z_95: f64 = 1.959_964;

/// Wilson's 95% interval for the share behind `wins` of `games`.
pub(crate) fn wilson(wins: f64, games: f64) -> [f64; 2] {
    let z_squared = Z_95 * Z_95;
    let center = wins + z_squared / 2.0;
    let spread = Z_95 * (wins * (games - wins) / games.max(1.0) + z_squared / 4.0).sqrt();
    let [low, high] = [center - spread, center + spread].map(|end| end / (games + z_squared));
    // Rounding must not leave a bound just short of 0 or 1, where it has a finite Elo.
    [if wins == 0.0 { 0.0 } else { low }, if wins == games { 1.0 } else { high }]
}
