//! The `analyze` command.

mod report;

use std::path::{Path, PathBuf};

use clap::Args;
use go_core::{Color, Komi, Point, Position, Size};
use go_engine::review::{self, Reviewed, annotate, picture, words};
use go_engine::{Analysis, Engine, full_komi};
use go_sgf::Replay;

use crate::options::Options;
use crate::output::Output;
use crate::{log, progress, records};
use report::Report;

/// Without a limit, each position of a whole game gets `REVIEW_BUDGET / area` playouts, since both a
/// playout and a game grow longer with the board's area.
const REVIEW_BUDGET: u64 = 4_000_000;

/// With a network, it gets `a move's visits / REVIEW_VISITS_DIVISOR`.
const REVIEW_VISITS_DIVISOR: u64 = 4;

/// The playouts behind a picture's ownership. A share then has a standard error of about 1%.
const OWNERSHIP_PLAYOUTS: u64 = 2048;

#[derive(Args)]
pub(crate) struct Analyze {
    /// A game record in SGF, GIB or NGF, or - for stdin
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// Only the position after this many moves; 0 is the start [default: the whole game]
    #[arg(long = "move", value_name = "N")]
    after: Option<usize>,
    /// Draw the win rate of a game, or the board of one position
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write a copy of the record with the findings as comments and variations
    #[arg(long, value_name = "FILE")]
    annotate: Option<PathBuf>,
    /// White's compensation, in points [default: the record's, else 7.5, or 0.5 with a handicap]
    #[arg(long, value_name = "K")]
    komi: Option<Komi>,
}

/// What one run looks at.
struct Subject<'a> {
    start: Replay<'a>,
    /// Who played, on what board and with what komi.
    title: String,
    /// With any points for a handicap.
    komi: Komi,
}

impl Analyze {
    pub(crate) fn run(&self, options: &Options) -> anyhow::Result<()> {
        let record = &records::open(&self.file)?;
        let start = records::start(record, &self.file, options.rules)?;
        let end = records::advance(start.clone(), &self.file, self.after)?;
        let moves = end.moves_played();
        let (svg, copy) = self.outputs()?;
        let komi = records::komi_or_usual(self.komi, &end)?;
        let title = words::title(record.first(), &end, komi);
        let subject = &Subject {
            start,
            title,
            komi: full_komi(end.game().rules(), komi, end.handicap_stones()),
        };
        let (mut engine, size) = (options.engine()?, end.game().size());
        let (backend, seed) = (crate::options::describe(&engine, size), engine.settings().seed);
        log(format_args!("analyzing on {backend} with seed {seed}"));

        let report = Report::new(options.json, svg.is_some() || copy.is_some());
        if self.after.is_some() || moves == 0 {
            let reviewed = &review::position(&mut engine, &end, subject.komi)?;
            report.position(subject, end.game(), reviewed)?;
            if let Some(file) = svg {
                let position = end.game().position();
                let ownership = ownership(&mut engine, position, &reviewed.analysis)?;
                file.write(&picture::board(&subject.title, position, reviewed, ownership))?;
            }
            return copy.map_or(Ok(()), |file| {
                file.write(&annotate::position(record, &end, reviewed).to_string())
            });
        }
        if !options.limits_search() {
            let visits = engine.evaluator_on(size).map(|evaluator| evaluator.default_visits(size));
            engine.settings_mut().visits =
                visits.map(|visits| visits.div_ceil(REVIEW_VISITS_DIVISOR));
            engine.settings_mut().playouts =
                Some(REVIEW_BUDGET / size.max(Size::NINE).area() as u64);
        }
        let game = &review_game(&mut engine, subject, moves, &report)?;
        svg.map_or(Ok(()), |file| file.write(&picture::graph(&subject.title, game)))?;
        copy.map_or(Ok(()), |file| file.write(&annotate::game(record, size, game).to_string()))
    }

    fn outputs(&self) -> anyhow::Result<(Option<Output>, Option<Output>)> {
        let input = if self.file.as_os_str() == "-" { Path::new("/dev/stdin") } else { &self.file };
        let mut taken = vec![(input, "the record itself")];
        let open = |path: &Option<PathBuf>, taken: &[(&Path, &str)]| {
            path.as_deref().map(|path| Output::new(path, taken)).transpose()
        };
        let svg = open(&self.svg, &taken)?;
        taken.extend(self.svg.as_deref().map(|path| (path, "also the file for --svg")));
        Ok((svg, open(&self.annotate, &taken)?))
    }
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

/// The start, and then the position after each of the game's `moves`.
fn review_game(
    engine: &mut Engine,
    subject: &Subject<'_>,
    moves: usize,
    report: &Report,
) -> anyhow::Result<Vec<Reviewed>> {
    let bar = progress::bar(moves as u64, "moves")?;
    bar.suspend(|| report.heading(subject))?;
    let mut game = Vec::new();
    for reviewed in review::game(engine, subject.start.clone(), subject.komi) {
        let reviewed = reviewed?;
        if reviewed.played.is_some() {
            bar.suspend(|| report.after_move(&reviewed))?;
            bar.inc(1);
        }
        game.push(reviewed);
    }
    bar.finish_and_clear();
    report.mistakes(&game)?;
    Ok(game)
}
