//! The findings on stdout, as a table or as JSON.

use std::io::{self, Write};

use go_core::{Color, Game};
use go_engine::Variation;
use go_engine::review::{Mistake, Reviewed, biggest_mistakes, words};
use serde_json::json;

use super::Subject;

pub(super) struct Report {
    as_json: bool,
    /// Whether files are still wanted if stdout closes.
    outlasts_reader: bool,
}

impl Report {
    pub(super) fn new(as_json: bool, outlasts_reader: bool) -> Self {
        Self { as_json, outlasts_reader }
    }

    pub(super) fn position(
        &self,
        subject: &Subject<'_>,
        game: &Game,
        reviewed: &Reviewed,
    ) -> io::Result<()> {
        if self.as_json {
            return self.print(&json(reviewed));
        }
        let Reviewed { number, analysis, .. } = reviewed;
        let (side, standing) = (words::side(analysis.color), words::standing(analysis));
        self.print(&format!("{}\n\n{:#}\n", subject.title, game.board()))?;
        self.print(&format!("After move {number}, {side} to play: {standing}\n"))?;
        self.print("move  Black wins    score  playouts  variation")?;
        analysis.variations.iter().try_for_each(|variation @ Variation { play, totals, .. }| {
            let rate = words::percent(variation.win_rate(Color::Black));
            let (score, line) = (words::score(variation.score), words::line(variation));
            self.print(&format!("{play:<4}  {rate:>10}  {score:>7}  {:8}  {line}", totals.playouts))
        })
    }

    pub(super) fn heading(&self, subject: &Subject<'_>) -> io::Result<()> {
        self.print_for_people(&format!(
            "{}\n\nmove  played      Black wins    score",
            subject.title
        ))
    }

    pub(super) fn after_move(&self, reviewed: &Reviewed) -> io::Result<()> {
        let (Reviewed { number, analysis, played: Some(played), .. }, false) =
            (reviewed, self.as_json)
        else {
            return self.print(&json(reviewed));
        };
        let (rate, score) =
            (words::percent(analysis.win_rate(Color::Black)), words::score(analysis.score()));
        let remark = |mistake: &Mistake| format!("  {} is better", mistake.better.play);
        let remark = played.mistake.as_ref().map(remark).unwrap_or_default();
        let (side, play) = (words::side(played.color), played.play);
        self.print(&format!("{number:4}  {side} {play:<4}  {rate:>10}  {score:>7}{remark}"))
    }

    pub(super) fn mistakes(&self, game: &[Reviewed]) -> io::Result<()> {
        let mistakes = biggest_mistakes(game);
        self.print_for_people(if mistakes.is_empty() {
            "\nNo clear mistake was found."
        } else {
            "\nThe biggest mistakes:"
        })?;
        mistakes.into_iter().try_for_each(|(number, played, mistake)| {
            let (side, play, cost) = (words::side(played.color), played.play, words::cost(mistake));
            self.print_for_people(&format!(
                "{number:4}  {side} {play} {cost}. Better: {}",
                words::line(&mistake.better)
            ))
        })
    }

    fn print_for_people(&self, lines: &str) -> io::Result<()> {
        if self.as_json { Ok(()) } else { self.print(lines) }
    }

    fn print(&self, lines: &str) -> io::Result<()> {
        match writeln!(io::stdout(), "{lines}") {
            Err(error) if self.outlasts_reader && error.kind() == io::ErrorKind::BrokenPipe => {
                Ok(())
            }
            outcome => outcome,
        }
    }
}

fn json(Reviewed { number, analysis, played, .. }: &Reviewed) -> String {
    let moves =
        |variation: &Variation| Vec::from_iter(variation.moves().map(|play| play.to_string()));
    let candidate = |variation: &Variation| {
        json!({
            "vertex": variation.play.to_string(),
            "winrate": variation.win_rate(Color::Black),
            "score": variation.score,
            "playouts": variation.totals.playouts,
            "variation": moves(variation),
        })
    };
    let mistake = |Mistake { better, loss, points, .. }: &Mistake| json!({ "loss": loss, "points": points, "better": better.play.to_string(), "variation": moves(better) });
    let played = played.as_ref();
    let row = json!({
        "move": number,
        "color": played.map(|played| played.color.to_string()),
        "vertex": played.map(|played| played.play.to_string()),
        "winrate": analysis.win_rate(Color::Black),
        "score": analysis.score(),
        "to_move": analysis.color.to_string(),
        "candidates": Vec::from_iter(analysis.variations.iter().map(candidate)),
        "mistake": played.and_then(|played| played.mistake.as_ref()).map(mistake),
    });
    row.to_string()
}
