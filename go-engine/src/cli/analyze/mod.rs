//! The `analyze` command.

mod report;

use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::Args;
use go_core::{Color, Komi, Size};
use go_engine::review::{self, Reviewed, annotate, picture, words};
use go_engine::{Engine, Rules};
use go_sgf::{Collection, Replay};

use crate::options::Options;
use crate::output::Output;
use crate::{log, progress, records};
use report::Report;

/// Without a limit, each position of a whole game gets `REVIEW_BUDGET / area` playouts, since both a
/// playout and a game grow longer with the board's area.
const REVIEW_BUDGET: u64 = 4_000_000;

/// The playouts behind a picture's ownership. A share then has a standard error of about 1%.
const OWNERSHIP_PLAYOUTS: u64 = 2048;

#[derive(Args)]
pub(crate) struct Analyze {
    /// A game record, or - for stdin
    #[arg(value_name = "FILE.sgf")]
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
    record: &'a Collection,
    /// Who played, on what board and with what komi.
    title: String,
    area_komi: Komi,
}

impl Analyze {
    pub(crate) fn run(&self, options: &Options) -> anyhow::Result<()> {
        let record = &records::open(&self.file)?;
        let end = records::replay(record, &self.file, self.after.unwrap_or(usize::MAX))?;
        let moves = end.moves_played();
        ensure!(
            self.after.is_none_or(|after| after == moves),
            "--move is past the game's last move, {moves}"
        );
        let (svg, copy) = self.outputs()?;
        let subject = &self.subject(record, &end)?;
        let mut engine = options.engine()?;
        let (backend, seed) = (engine.backend_name(), engine.settings().seed);
        log(format_args!("analyzing on {backend} with seed {seed}"));

        let report = Report::new(options.json, svg.is_some() || copy.is_some());
        if self.after.is_some() || moves == 0 {
            let reviewed = &review::position(&mut engine, &end, subject.area_komi)?;
            report.position(subject, end.game(), reviewed)?;
            if let Some(file) = svg {
                let position = end.game().position();
                let owners = engine.ownership(*position, OWNERSHIP_PLAYOUTS)?;
                let share =
                    |color, point| owners.owned(color, point) as f64 / owners.playouts() as f64;
                let ownership = |point| share(Color::Black, point) - share(Color::White, point);
                file.write(&picture::board(&subject.title, position, reviewed, ownership))?;
            }
            return copy.map_or(Ok(()), |file| {
                file.write(&annotate::position(record, &end, reviewed).to_string())
            });
        }
        let size = end.game().size();
        if !options.limits_search() {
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

    fn subject<'a>(
        &self,
        record: &'a Collection,
        replay: &Replay<'_>,
    ) -> anyhow::Result<Subject<'a>> {
        let komi = records::komi(self.komi, replay)?.unwrap_or_else(|| {
            let usual = Komi::new(0.5).ok().filter(|_| replay.handicap() > 0).unwrap_or_default();
            log(format_args!(
                "the record gives no komi, so it is taken as {usual}; --komi sets another"
            ));
            usual
        });
        let rules = Rules::of_record(replay).unwrap_or_default();
        let area_komi = rules.area_komi(komi, replay.handicap());
        Ok(Subject { record, title: words::title(record.first(), replay, komi), area_komi })
    }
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
    for reviewed in review::game(engine, subject.record, subject.area_komi)? {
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
