//! Draws speed-ups as an SVG.

use game2048::Strategy;
use plotters::coord::Shift;
use plotters::prelude::*;

/// Okabe and Ito's colours, which most colour-blind readers can tell apart.
const COLORS: [RGBColor; 4] =
    [RGBColor(230, 159, 0), RGBColor(0, 158, 115), RGBColor(204, 121, 167), RGBColor(0, 114, 178)];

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
        page.fill(&WHITE)?;
        let (left, right) = page.split_horizontally(380);
        panel(&left, &format!("Measured, over {moves} moves"), measured)?;
        panel(&right, "A model, not a measurement", modelled)?;
        page.present()?;
    }
    Ok(svg)
}

/// Both axes are in doublings, so perfect scaling is a straight line.
fn panel(
    area: &DrawingArea<SVGBackend<'_>, Shift>,
    title: &str,
    curves: &[Curve],
) -> anyhow::Result<()> {
    let points = || curves.iter().flat_map(|curve| &curve.points);
    let most = (points().map(|&(cores, _)| cores).fold(2, usize::max) as f64).log2();
    let least = points().map(|(_, speed_up)| speed_up.log2()).fold(0.0, f64::min);
    let mut chart = ChartBuilder::on(area)
        .caption(title, ("sans-serif", 20))
        .margin(14)
        .x_label_area_size(40)
        .y_label_area_size(50)
        .build_cartesian_2d(-0.05 * most..1.05 * most, least - 0.05 * most..1.05 * most)?;
    let doubled = |power: &f64| match power.fract().abs() < 1e-9 {
        true => format!("{}", power.round().exp2()),
        false => String::new(),
    };
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.08))
        .label_style(("sans-serif", 15))
        .x_label_formatter(&doubled)
        .y_label_formatter(&doubled)
        .x_desc("cores")
        .y_desc("times as fast as sequential")
        .draw()?;
    let key = |color: RGBColor| {
        move |(x, y)| PathElement::new([(x, y), (x + 18, y)], color.stroke_width(2))
    };
    let grey = RGBColor(170, 170, 170);
    chart
        .draw_series(LineSeries::new([(0.0, 0.0), (most, most)], grey))?
        .label("perfect")
        .legend(key(grey));
    for (curve, color) in curves.iter().zip(COLORS).rev() {
        let points =
            curve.points.iter().map(|&(cores, speed_up)| ((cores as f64).log2(), speed_up.log2()));
        let line = LineSeries::new(points, color.stroke_width(2).filled()).point_size(3);
        chart.draw_series(line)?.label(curve.strategy.name()).legend(key(color));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .label_font(("sans-serif", 15))
        .background_style(WHITE)
        .draw()?;
    Ok(())
}
