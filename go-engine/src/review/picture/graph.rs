//! A whole game's picture: the win rate and the score after each move, and the biggest mistakes.

use go_core::Color;

use super::svg::{Anchor, FAINT, INK, Picture, Place, RED, size_to_fit};
use crate::review::{Finding, Reviewed, biggest_mistakes, words};

const WIDTH: f64 = 820.0;
const LEFT: f64 = 64.0;
const RIGHT: f64 = WIDTH - 24.0;
const LIST_TOP: f64 = 462.0;
const LIST_STEP: f64 = 22.0;
const MARKED: usize = 5;

/// A panel's values run from `-reach` at its bottom to `reach` at its top, where Black leads.
struct Panel {
    top: f64,
    height: f64,
    reach: f64,
    moves: usize,
}

impl Panel {
    fn place(&self, number: usize, value: f64) -> Place {
        let x = LEFT + (RIGHT - LEFT) * number as f64 / self.moves as f64;
        (x, self.top + self.height * (0.5 - 0.5 * value / self.reach))
    }

    /// `labels` are for the top, the middle and the bottom.
    fn draw(&self, picture: &mut Picture, name: &str, labels: [String; 3], values: &[f64]) {
        let curve = || values.iter().enumerate().map(|(number, &value)| self.place(number, value));
        let corners = [self.moves, 0].map(|number| self.place(number, -self.reach));
        picture.text((LEFT, self.top - 12.0), Anchor::Start, 13.0, FAINT, name);
        picture.rectangle((LEFT, self.top), (RIGHT - LEFT, self.height), "#f4f1ea", 1.0);
        picture.area(curve().chain(corners), "#555b63");
        for (label, value) in labels.iter().zip([self.reach, 0.0, -self.reach]) {
            let (_, y) = self.place(0, value);
            picture.line([(LEFT, y), (RIGHT, y)], "#aaa", 1.0);
            picture.text((LEFT - 8.0, y), Anchor::End, 12.0, FAINT, label);
        }
        picture.line(curve(), INK, 1.5);
    }
}

/// Draws the win rate and the score after each move of a reviewed `game`, and its biggest mistakes.
pub fn graph(title: &str, game: &[Reviewed]) -> String {
    let finding =
        |(number, played, mistake)| Finding { number, played, mistake, misses: vec![number] };
    graph_with(title, game, &Vec::from_iter(biggest_mistakes(game).into_iter().map(finding)))
}

/// Draws the win rate and the score after each move of a reviewed `game`, and the first five `findings`.
pub fn graph_with(title: &str, game: &[Reviewed], findings: &[Finding<'_>]) -> String {
    let (moves, mistakes) = (game.len().max(2) - 1, &findings[..findings.len().min(MARKED)]);
    let mut picture = Picture::new(WIDTH, LIST_TOP + LIST_STEP * mistakes.len() as f64);
    picture.text((LEFT, 24.0), Anchor::Start, size_to_fit(title, RIGHT - LEFT, 17.0), INK, title);

    let rates = Vec::from_iter(game.iter().map(|one| one.analysis.win_rate(Color::Black) - 0.5));
    let upper = Panel { top: 68.0, height: 210.0, reach: 0.5, moves };
    upper.draw(&mut picture, "Black's win rate", ["100%", "50%", "0%"].map(String::from), &rates);

    let scores = Vec::from_iter(game.iter().map(|one| one.analysis.score()));
    let reach = 5.0 * (scores.iter().fold(1.0, |most, score| score.abs().max(most)) / 5.0).ceil();
    let lower = Panel { top: 312.0, height: 100.0, reach, moves };
    lower.draw(
        &mut picture,
        "Score",
        [format!("B+{reach}"), "0".into(), format!("W+{reach}")],
        &scores,
    );

    let steps = (0..).flat_map(|power| [1, 2, 5].map(|lead| lead * 10_usize.pow(power)));
    let step = steps.into_iter().find(|step| moves / step <= 12).unwrap_or(moves);
    for number in (step..=moves).step_by(step) {
        let (x, y) = lower.place(number, -reach);
        picture.line([(x, y), (x, y + 4.0)], FAINT, 1.0);
        picture.text((x, y + 14.0), Anchor::Middle, 12.0, FAINT, &number.to_string());
    }
    picture.text((LEFT - 8.0, lower.top + lower.height + 14.0), Anchor::End, 12.0, FAINT, "move");

    // The worst is drawn last, and so on top.
    for (rank, finding) in mistakes.iter().enumerate().rev() {
        let row = LIST_TOP - 8.0 + LIST_STEP * rank as f64;
        let on_curve = game.iter().position(|one| one.number == finding.number);
        let on_curve = on_curve.map(|index| upper.place(index, rates[index]));
        for place in on_curve.into_iter().chain([(LEFT + 8.0, row)]) {
            picture.circle(place, 8.0, RED, "#fff");
            picture.text(place, Anchor::Middle, 11.0, "#fff", &(rank + 1).to_string());
        }
        picture.text((LEFT + 24.0, row), Anchor::Start, 13.0, INK, &words::finding(finding));
    }
    picture.finish()
}
