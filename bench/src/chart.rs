//! A chart of speed-ups. Both axes are logarithmic, so perfect scaling is a straight line.

use plotters::coord::Shift;
use plotters::prelude::*;

/// Okabe and Ito's colours, which most colour-blind readers can tell apart.
const COLORS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(230, 159, 0), RGBColor(0, 158, 115), RGBColor(204, 121, 167)];
const GREY: RGBColor = RGBColor(170, 170, 170);

pub(crate) struct Series {
    pub(crate) name: String,
    pub(crate) points: Vec<Point>,
}

pub(crate) struct Point {
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) interval: Option<[f64; 2]>,
}

/// Draws the series. Both axes run from 1 to `most`, and the vertical one goes lower if a point
/// does.
pub(crate) fn speed_ups(
    area: &DrawingArea<SVGBackend<'_>, Shift>,
    [title, x_name, y_name]: [&str; 3],
    most: usize,
    series: &[Series],
) -> anyhow::Result<()> {
    let (points, most) =
        (series.iter().flat_map(|series| &series.points), (most.max(2) as f64).log2());
    let least = points
        .map(|point| point.interval.map_or(point.y, |[low, _]| low).log2())
        .fold(0.0, f64::min);
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(area)
        .caption(title, ("sans-serif", 20))
        .margin(14)
        .x_label_area_size(40)
        .y_label_area_size(50)
        .build_cartesian_2d(
            -0.05 * most..1.07 * most,
            least.max(-4.0) - 0.05 * most..1.05 * most,
        )?;
    let doubled = |power: &f64| match (power - power.round()).abs() < 1e-9 {
        true => power.round().exp2().to_string(),
        false => String::new(),
    };
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.08))
        .label_style(("sans-serif", 15))
        .x_label_formatter(&doubled)
        .y_label_formatter(&doubled)
        .x_desc(x_name)
        .y_desc(y_name)
        .draw()?;
    let key = |color: RGBColor| {
        move |(x, y)| PathElement::new([(x, y), (x + 18, y)], color.stroke_width(2))
    };
    chart
        .draw_series(LineSeries::new([(0.0, 0.0), (most, most)], GREY))?
        .label("perfect")
        .legend(key(GREY));
    for (Series { name, points }, color) in series.iter().zip(COLORS) {
        let line = points.iter().map(|point| (point.x.log2(), point.y.log2()));
        let line = LineSeries::new(line, color.stroke_width(2).filled()).point_size(3);
        chart.draw_series(line)?.label(name).legend(key(color));
        let bar = |point: &Point| {
            Some(PathElement::new(point.interval?.map(|y| (point.x.log2(), y.log2())), color))
        };
        chart.draw_series(points.iter().filter_map(bar))?;
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .label_font(("sans-serif", 15))
        .background_style(WHITE)
        .draw()?;
    Ok(())
}
