//! Draws the strategies' measured and modelled speed-ups side by side, as an SVG.

use game2048::Strategy;
use plotters::prelude::*;

use crate::chart::{self, Point, Series};

/// One strategy's speed-up at some counts of cores.
pub(super) struct Curve {
    pub(super) strategy: Strategy,
    pub(super) points: Vec<(usize, f64)>,
}

pub(super) fn speed_ups(
    moves: usize,
    measured: &[Curve],
    modelled: &[Curve],
) -> anyhow::Result<String> {
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (900, 420)).into_drawing_area();
        let (left, right) = page.split_horizontally(380);
        let title = format!("Measured, over {moves} moves");
        for (area, title, curves) in
            [(left, title.as_str(), measured), (right, "A model, not a measurement", modelled)]
        {
            let most = curves
                .iter()
                .flat_map(|curve| &curve.points)
                .map(|&(cores, _)| cores)
                .fold(1, usize::max);
            let point = |&(cores, y): &(usize, f64)| Point { x: cores as f64, y, interval: None };
            let series = |curve: &Curve| Series {
                name: curve.strategy.name().into(),
                points: curve.points.iter().map(point).collect(),
            };
            let series: Vec<_> = curves.iter().rev().map(series).collect();
            chart::speed_ups(
                &area,
                [title, "cores", "times as fast as sequential"],
                most,
                &series,
            )?;
        }
        page.present()?;
    }
    Ok(svg)
}
