//! The few shapes that the pictures are made of. All text goes through [`Picture::text`].

pub(super) const INK: &str = "#222";
pub(super) const FAINT: &str = "#777";
pub(super) const RED: &str = "#c62828";

pub(super) type Place = (f64, f64);

pub(super) struct Picture(String);

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

impl Picture {
    pub(super) fn new(width: f64, height: f64) -> Self {
        let mut picture = Self(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\">\n"
        ));
        picture.rectangle((0.0, 0.0), (width, height), "#fff", 1.0);
        picture
    }

    pub(super) fn rectangle(
        &mut self,
        (x, y): Place,
        (width, height): Place,
        fill: &str,
        opacity: f64,
    ) {
        self.0 += &format!(
            "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" fill=\"{fill}\" \
             fill-opacity=\"{opacity:.2}\"/>\n"
        );
    }

    pub(super) fn circle(&mut self, (x, y): Place, radius: f64, fill: &str, edge: &str) {
        self.0 += &format!(
            "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\" fill=\"{fill}\" stroke=\"{edge}\"/>\n"
        );
    }

    pub(super) fn line(
        &mut self,
        places: impl IntoIterator<Item = Place>,
        color: &str,
        width: f64,
    ) {
        self.0 += &format!(
            "<polyline points=\"{}\" fill=\"none\" stroke=\"{color}\" stroke-width=\"{width}\" stroke-linejoin=\"round\"/>\n",
            points(places)
        );
    }

    pub(super) fn area(&mut self, places: impl IntoIterator<Item = Place>, fill: &str) {
        self.0 += &format!("<polygon points=\"{}\" fill=\"{fill}\"/>\n", points(places));
    }

    /// `y` is the middle of the line.
    pub(super) fn text(
        &mut self,
        (x, y): Place,
        anchor: Anchor,
        size: f64,
        color: &str,
        text: &str,
    ) {
        let (anchor, y) = (["start", "middle", "end"][anchor as usize], y + 0.35 * size);
        self.0 += &format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\" font-size=\"{size:.1}\" fill=\"{color}\">{}</text>\n",
            escape(text)
        );
    }

    pub(super) fn finish(self) -> String {
        self.0 + "</svg>\n"
    }
}

/// The largest size up to `most` at which `text` fits in `width`, by a rough measure.
pub(super) fn size_to_fit(text: &str, width: f64, most: f64) -> f64 {
    let ems: f64 = text.chars().map(|symbol| if symbol < '\u{1100}' { 0.58 } else { 1.0 }).sum();
    most.min(width / ems)
}

fn points(places: impl IntoIterator<Item = Place>) -> String {
    Vec::from_iter(places.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}"))).join(" ")
}

/// XML has no way at all to write some characters.
fn escape(text: &str) -> String {
    let is_banned = |symbol: char| symbol.is_control() || matches!(symbol, '\u{fffe}' | '\u{ffff}');
    text.replace(is_banned, "\u{fffd}")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
