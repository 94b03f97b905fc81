//! Draws strength speed-ups, with their intervals, as an SVG.

use plotters::prelude::*;

use super::lineup::Lineup;
use super::strength::Standing;
use crate::chart;

pub(super) fn speed_ups(
    game: &str,
    playouts: u64,
    standings: &[Standing],
) -> anyhow::Result<String> {
    let most = standings.iter().map(|standing| standing.team.workers).fold(2, u64::max) as usize;
    let name =
        |team @ Lineup { sharing, workers, rule }| match team == Lineup::new(sharing, workers) {
            true => sharing.name(),
            false => format!("{}, {rule}", sharing.name()),
        };
    let names = std::collections::BTreeSet::from_iter(standings.iter().map(|one| name(one.team)));
    let mut series = Vec::new();
    for (place, own_name) in (0..).zip(&names) {
        let own = standings.iter().filter(|standing| name(standing.team) == *own_name);
        // Side by side, so that the intervals do not cover each other.
        let beside = 0.94 + 0.06 * f64::from(place % 3);
        let points = own.filter_map(|standing| {
            let found = standing.speed_up()?;
            Some(chart::Point {
                x: standing.team.workers as f64 * beside,
                y: found.factor,
                interval: Some(found.interval),
            })
        });
        series.push(chart::Series { name: own_name.clone(), points: points.collect() });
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
