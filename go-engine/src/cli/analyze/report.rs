//! The findings on stdout, as tables or as JSON.

use std::fmt::Display;
use std::io::{self, Write};

use go_core::Color;
use go_engine::Variation;
use go_engine::review::{Finding, Phase, Reviewed, Summary, words};

use super::{Subject, json};

pub(super) struct Report {
    pub(super) as_json: bool,
    /// Whether files are still wanted if stdout closes.
    pub(super) outlasts_reader: bool,
    /// With several records, each is named, and gets its findings without a line for each move.
    pub(super) names_files: bool,
    /// How many mistakes are listed.
    pub(super) top: usize,
}

impl Report {
    pub(super) fn position(&self, subject: &Subject<'_>, reviewed: &Reviewed) -> io::Result<()> {
        if self.as_json {
            return self.print(json::position(subject.file, reviewed));
        }
        let Reviewed { number, analysis, board, .. } = reviewed;
        let (side, standing) = (words::side(analysis.color), words::standing(analysis));
        self.heading(subject)?;
        self.print(format_args!("{board:#}\n\nAfter move {number}, {side} to play: {standing}\n"))?;
        self.print("move  Black wins    score  playouts  variation")?;
        analysis.variations.iter().try_for_each(
            |variation @ Variation { play, totals, .. }| {
                let rate = words::percent(variation.win_rate(Color::Black));
                let (score, line) = (words::score(variation.score), words::line(variation));
                self.print(format_args!(
                    "{play:<4}  {rate:>10}  {score:>7}  {:8}  {line}",
                    totals.playouts
                ))
            },
        )?;
        self.end()
    }

    pub(super) fn game(
        &self,
        subject: &Subject<'_>,
        game: &[Reviewed],
        findings: &[Finding<'_>],
    ) -> io::Result<()> {
        if self.as_json {
            return json::moves(subject.file, game, findings).try_for_each(|row| self.print(row));
        }
        self.heading(subject)?;
        if !self.names_files {
            self.moves(game)?;
        }
        self.print(words::story(subject.record.first(), game).join("\n"))?;
        self.summary(game)?;
        self.print(if findings.is_empty() {
            "\nNo clear mistake was found."
        } else {
            "\nThe biggest mistakes:"
        })?;
        for finding in findings.iter().take(self.top) {
            let Finding { number, played, mistake, .. } = finding;
            let (side, cost, line) =
                (words::side(played.color), words::cost(mistake), words::line(&mistake.better));
            self.print(format_args!("{number:4}  {side} {} {cost}. Better: {line}", played.play))?;
            words::repeats(finding)
                .map_or(Ok(()), |repeats| self.print(format_args!("      {repeats}")))?;
        }
        self.end()
    }

    fn heading(&self, Subject { file, title, .. }: &Subject<'_>) -> io::Result<()> {
        if self.names_files {
            self.print(format_args!("{file:?}: {title}\n"))
        } else {
            self.print(format_args!("{title}\n"))
        }
    }

    fn end(&self) -> io::Result<()> {
        if self.names_files { self.print("") } else { Ok(()) }
    }

    fn moves(&self, game: &[Reviewed]) -> io::Result<()> {
        self.print("move  played      Black wins    score   lost")?;
        for Reviewed { number, analysis, played, .. } in game {
            let Some(played) = played else { continue };
            let (rate, score) =
                (words::percent(analysis.win_rate(Color::Black)), words::score(analysis.score()));
            let remark = played
                .mistake
                .as_ref()
                .map(|mistake| format!("  {} is better", mistake.better.play));
            let (side, play, lost, remark) = (
                words::side(played.color),
                played.play,
                played.points_lost,
                remark.unwrap_or_default(),
            );
            self.print(format_args!(
                "{number:4}  {side} {play:<4}  {rate:>10}  {score:>7}  {lost:5.1}{remark}"
            ))?;
        }
        self.print("")
    }

    fn summary(&self, game: &[Reviewed]) -> io::Result<()> {
        self.print("\n                    moves  points lost a move  mistakes  engine's choice")?;
        for (color, phase) in
            Color::BOTH.into_iter().flat_map(|color| Phase::ALL.map(|phase| (color, phase)))
        {
            let Summary { moves, best_moves, mistakes, points_lost, .. } =
                Summary::of(game, color, phase);
            if moves > 0 {
                let (side, phase, each) =
                    (words::side(color), phase.name(), points_lost / moves as f64);
                self.print(format_args!(
                    "{side}, {phase:11}  {moves:5}  {each:18.1}  {mistakes:8}  {best_moves:15}"
                ))?;
            }
        }
        Ok(())
    }

    fn print(&self, lines: impl Display) -> io::Result<()> {
        match writeln!(io::stdout(), "{lines}") {
            Err(error) if self.outlasts_reader && error.kind() == io::ErrorKind::BrokenPipe => {
                Ok(())
            }
            outcome => outcome,
        }
    }
}
