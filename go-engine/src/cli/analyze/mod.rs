//! The `analyze` command.

mod json;
mod outputs;
mod report;

use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::{Args, ValueEnum};
use go_core::{Color, Komi, Point, Position};
use go_engine::review::{self, Effort, Page, Ranking, Reviewed, annotate, picture, words};
use go_engine::{Analysis, Engine, full_komi};
use go_sgf::{Collection, Replay};
use indicatif::ProgressBar;

use crate::options::{Options, describe};
use crate::{is_closed_pipe, log, progress, records};
use outputs::{Outputs, RecordOutputs};
use report::Report;

/// The playouts behind a picture's ownership. A share then has a standard error of about 1%.
const OWNERSHIP_PLAYOUTS: u64 = 2048;

#[derive(Args)]
pub(crate) struct Analyze {
    /// Game records in SGF, GIB or NGF, or - for stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Only the position after this many moves; 0 is the start [default: the whole game]
    #[arg(long = "move", value_name = "N")]
    after: Option<usize>,
    /// Write one page with a board, the graphs and the mistakes of every record. It works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Draw the win rate of a game, or the board of one position. With several records, name a folder
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write a copy of the record with the findings as comments and variations. With several, name a folder
    #[arg(long, value_name = "FILE")]
    annotate: Option<PathBuf>,
    /// What makes one mistake worse than another
    #[arg(long, value_enum, value_name = "BY", default_value_t)]
    rank: RankingName,
    /// List only this side's mistakes: black or white [default: both]
    #[arg(long, value_name = "COLOR")]
    player: Option<Color>,
    /// How many mistakes to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// White's compensation, in points [default: the record's, else 7.5, or 0.5 with a handicap]
    #[arg(long, value_name = "K")]
    komi: Option<Komi>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum RankingName {
    #[default]
    Points,
    Winrate,
}

/// A record that has been checked.
struct Subject<'a> {
    file: &'a Path,
    record: &'a Collection,
    start: Replay<'a>,
    end: Replay<'a>,
    /// Who played, on what board and with what komi.
    title: String,
    /// With any points for a handicap.
    komi: Komi,
}

/// What the records of one run share.
struct Run {
    engine: Engine,
    effort: Effort,
    report: Report,
    /// The page for `--html`.
    page: Option<Page>,
    bar: ProgressBar,
}

impl Analyze {
    pub(crate) fn run(&self, options: &Options) -> anyhow::Result<()> {
        // With several records, a bad one is reported, and the rest are done.
        let mut failures = 0;
        let mut skip = |file: &Path, error: anyhow::Error| {
            if self.files.len() == 1 || is_closed_pipe(&error) {
                return Err(error);
            }
            failures += 1;
            log(format_args!("error: skipping {file:?}: {error:#}"));
            Ok(())
        };
        let (mut records, mut subjects) = (Vec::new(), Vec::new());
        for file in &self.files {
            records::open(file)
                .map(|record| records.push((file, record)))
                .or_else(|error| skip(file, error))?;
        }
        for (file, record) in &records {
            self.check(file, record, options)
                .map(|subject| subjects.push(subject))
                .or_else(|error| skip(file, error))?;
        }
        let Outputs { page: html, each } =
            Outputs::new(self, subjects.iter().map(|subject| subject.file))?;

        let engine = options.engine()?;
        if let Some(first) = subjects.first() {
            let backend = describe(&engine, first.end.game().size());
            let seed = engine.settings().seed;
            log(format_args!("analyzing on {backend} with seed {seed}"));
        }
        let effort = if options.limits_search() { Effort::Even } else { Effort::QuickThenHard };
        let searches = |subject: &Subject<'_>| {
            self.moves_of(subject).map_or(1, |moves| effort.searches(moves)) as u64
        };
        let bar = progress::bar(subjects.iter().map(searches).sum(), "positions")?;
        let has_files = self.html.is_some() || self.svg.is_some() || self.annotate.is_some();
        let report = Report {
            as_json: options.json,
            outlasts_reader: has_files,
            names_files: self.files.len() > 1,
            top: self.top,
        };
        let new_page = || Page::default().with_list(self.ranking(), self.player, self.top);
        let mut run = Run { engine, effort, report, page: html.is_some().then(new_page), bar };
        for (subject, outputs) in subjects.iter().zip(each) {
            let done = run.bar.position() + searches(subject);
            let outcome = match self.moves_of(subject) {
                Some(_) => self.whole_game(&mut run, subject, outputs),
                None => one_position(&mut run, subject, outputs),
            };
            outcome.or_else(|error| run.bar.suspend(|| skip(subject.file, error)))?;
            run.bar.set_position(done);
        }
        run.bar.finish_and_clear();
        if let Some((file, page)) = html.zip(run.page).filter(|(_, page)| !page.is_empty()) {
            file.write(&page.to_html())?;
        }
        if failures > 0 {
            bail!("{failures} of {} records could not be reviewed", self.files.len());
        }
        Ok(())
    }

    fn check<'a>(
        &self,
        file: &'a Path,
        record: &'a Collection,
        options: &Options,
    ) -> anyhow::Result<Subject<'a>> {
        let start = records::start(record, file, options.rules)?;
        let end = records::advance(start.clone(), file, self.after)?;
        let komi = records::komi_or_usual(self.komi, &end)?;
        let title = words::title(record.first(), &end, komi);
        let komi = full_komi(end.game().rules(), komi, end.handicap_stones());
        Ok(Subject { file, record, start, end, title, komi })
    }

    fn ranking(&self) -> Ranking {
        match self.rank {
            RankingName::Points => Ranking::Points,
            RankingName::Winrate => Ranking::WinRate,
        }
    }

    /// How many moves are reviewed, or `None` if only one position is.
    fn moves_of(&self, subject: &Subject<'_>) -> Option<usize> {
        Some(subject.end.moves_played()).filter(|&moves| moves > 0 && self.after.is_none())
    }

    fn whole_game(
        &self,
        run: &mut Run,
        subject: &Subject<'_>,
        RecordOutputs { svg, copy }: RecordOutputs,
    ) -> anyhow::Result<()> {
        let (Subject { record, start, title, komi, .. }, Run { engine, effort, bar, report, .. }) =
            (subject, &mut *run);
        let game = &review::whole_game(engine, start, *komi, *effort, || bar.inc(1))?;
        let findings = review::findings(game, self.ranking(), self.player);
        bar.suspend(|| report.game(subject, game, &findings))?;
        if let Some(page) = &mut run.page {
            page.add(title, record, game);
        }
        svg.map_or(Ok(()), |file| file.write(&picture::graph_with(title, game, &findings)))?;
        copy.map_or(Ok(()), |file| {
            file.write(&annotate::game(record, start.game().size(), game).to_string())
        })
    }
}

fn one_position(
    run: &mut Run,
    subject: &Subject<'_>,
    RecordOutputs { svg, copy }: RecordOutputs,
) -> anyhow::Result<()> {
    let Subject { record, end, title, komi, .. } = subject;
    run.engine.forget();
    let reviewed: &Reviewed = &review::position(&mut run.engine, end, *komi)?;
    run.bar.suspend(|| run.report.position(subject, reviewed))?;
    if let Some(page) = &mut run.page {
        page.add(title, record, std::slice::from_ref(reviewed));
    }
    if let Some(file) = svg {
        let position = end.game().position();
        let ownership = ownership(&mut run.engine, position, &reviewed.analysis)?;
        file.write(&picture::board(title, position, reviewed, ownership))?;
    }
    copy.map_or(Ok(()), |file| file.write(&annotate::position(record, end, reviewed).to_string()))
}

/// The search's ownership if it has any, or else that of playouts: from 1 for Black to -1 for White.
fn ownership(
    engine: &mut Engine,
    position: &Position,
    analysis: &Analysis,
) -> anyhow::Result<Box<dyn Fn(Point) -> f64>> {
    if let Some(ownership) = analysis.ownership.clone() {
        let size = position.size();
        return Ok(Box::new(move |point| ownership.mean[point.index(size)].into()));
    }
    let owners = engine.ownership(*position, OWNERSHIP_PLAYOUTS)?;
    Ok(Box::new(move |point| {
        let share = |color| owners.owned(color, point) as f64 / owners.playouts() as f64;
        share(Color::Black) - share(Color::White)
    }))
}
