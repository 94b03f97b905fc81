//! Draws strength speed-ups, with their intervals, as an SVG.

use ggp_merge::Rule;
use plotters::prelude::*;

use super::strength::Standing;
use crate::chart;

pub(super) fn speed_ups(
    game: &str,
    playouts: u64,
    standings: &[Standing],
) -> anyhow::Result<String> {
    let most = standings.iter().map(|standing| standing.workers).fold(2, u64::max) as usize;
    let mut series = Vec::new();
    for (place, &rule) in Rule::ALL.iter().enumerate() {
        let own = standings.iter().filter(|standing| standing.rule == rule);
        // Side by side, so that the intervals do not cover each other.
        let beside = [1.06, 1.0, 0.94].get(place).unwrap_or(&1.0);
        let points = own.filter_map(|standing| {
            let found = standing.speed_up()?;
            Some(chart::Point {
                x: standing.workers as f64 * beside,
                y: found.factor,
                interval: Some(found.interval),
            })
        });
        series.push(chart::Series { name: rule.name(), points: points.collect() });
    }
    let title = format!("{game}, {playouts} playouts for each worker");
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (560, 420)).into_drawing_area();
        chart::speed_ups(
            &page,
            [&title, "workers", "strength speed-up (95% interval)"],
            most,
            &series,
        )?;
        page.present()?;
    }
    Ok(svg)
}
