//! The `match` command.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use clap::{Args, value_parser};
use cpu_time::ProcessTime;
use go_core::{Color, Komi, Size};
use go_engine::Engine;
use go_engine::arena::{self, Ending, Outcome, Terms};

use crate::archive::Archive;
use crate::command_line::CommandLine;
use crate::match_report::MatchReport;
use crate::options::{self, Options};
use crate::{log, progress};

#[derive(Args)]
pub(crate) struct Match {
    /// The other engine's command line, quoted as for a shell
    #[arg(long, value_name = "COMMAND")]
    opponent: CommandLine,
    /// How many games to play. We have Black in the first
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u32).range(1..))]
    games: u32,
    /// The size of the board, from 2 to 19
    #[arg(long, value_name = "N", default_value_t = Size::NINE)]
    size: Size,
    /// White's compensation, in points
    #[arg(long, value_name = "K", default_value_t)]
    komi: Komi,
    /// Each side's clock for a whole game, in seconds
    #[arg(long, value_name = "S", value_parser = options::seconds)]
    time: Option<Duration>,
    /// A GTP engine that scores the games [default: we score them]
    #[arg(long, value_name = "COMMAND")]
    referee: Option<CommandLine>,
    /// The seconds after which an engine counts as hung, where no clock applies
    #[arg(long, value_name = "S", default_value = "60", value_parser = options::seconds)]
    timeout: Duration,
    /// How many games to play at once [default: as many as the cores allow with --threads, else 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    parallel: Option<u16>,
    /// Write each game to a new file in this folder
    #[arg(long, value_name = "DIR")]
    sgf_dir: Option<PathBuf>,
}

/// A game's number, from 0, and how it ended.
type Played = anyhow::Result<(u64, Outcome)>;

impl Match {
    pub(crate) fn run(&self, options: &Options) -> anyhow::Result<()> {
        let room = options.backend.room_for_engines(options.search())?;
        let wanted = self.parallel.map_or(room.get(), usize::from);
        let tables =
            NonZeroUsize::new(wanted.min(self.games as usize)).unwrap_or(NonZeroUsize::MIN);
        let engines = (0..tables.get()).map(|_| options.engine_among(tables));
        let engines = engines.collect::<Result<Vec<_>, _>>()?;
        let (mut report, seed) = (MatchReport::default(), engines[0].settings().seed);
        let mut terms = Terms::new(self.size);
        (terms.komi, terms.clock, terms.patience) = (self.komi, self.time, self.timeout);
        terms.rules = options.rules.unwrap_or_default();
        let started = ProcessTime::try_now();
        let outcome = self.play(engines, seed, &terms, &mut report);
        report.set_own_cpu_time(started.and_then(|started| started.try_elapsed()).ok());
        // The games already played count, even if a later one went wrong.
        let reported = if report.tally.games() > 0 {
            report.print(seed, options.json, options.seed.is_some())
        } else {
            Ok(())
        };
        outcome.and_then(|()| Ok(reported?))
    }

    /// Each engine has a table, and all play at once.
    fn play(
        &self,
        engines: Vec<Engine>,
        seed: u64,
        terms: &Terms,
        report: &mut MatchReport,
    ) -> anyhow::Result<()> {
        let archive = self.sgf_dir.as_deref().map(Archive::new).transpose()?;
        let (backend, tables) = (options::describe(&engines[0], self.size), engines.len());
        log(format_args!("playing on {backend} with seed {seed}, {tables} at a time"));

        let (bar, next_game) = (progress::bar(self.games.into(), "games")?, &AtomicU64::new(0));
        // The tables finish the games that they have begun.
        let stop = || next_game.store(self.games.into(), Ordering::Relaxed);
        let (sender, played) = mpsc::channel();
        thread::scope(|scope| {
            for (engine, sender) in engines.into_iter().zip(std::iter::repeat_n(sender, tables)) {
                thread::Builder::new()
                    .spawn_scoped(scope, move || {
                        if let Err(error) =
                            self.play_at_table(engine, seed, terms, next_game, &sender)
                        {
                            stop();
                            let _ = sender.send(Err(error));
                        }
                    })
                    .inspect_err(|_| stop())?;
            }
            let mut verdict = Ok(());
            for game in played {
                match game {
                    Ok((number, outcome)) => {
                        report.record(&outcome);
                        bar.suspend(|| {
                            log(format_args!("game {}/{}: {outcome}", number + 1, self.games))
                        });
                        bar.set_message(format!(
                            "won {}, lost {}",
                            report.tally.wins, report.tally.losses
                        ));
                        bar.inc(1);
                        if let Some(archive) = &archive {
                            let opponent = self.opponent.name();
                            let saved = archive.add(number, &outcome, self.komi, &opponent);
                            verdict = verdict.and(saved.inspect_err(|_| stop()));
                        }
                    }
                    Err(error) => verdict = verdict.and(Err(error)),
                }
            }
            verdict
        })
    }

    /// Plays games, with an opponent and a referee of its own, until none is left.
    fn play_at_table(
        &self,
        mut engine: Engine,
        seed: u64,
        terms: &Terms,
        next_game: &AtomicU64,
        results: &Sender<Played>,
    ) -> anyhow::Result<()> {
        let mut referee = self.referee.as_ref().map(|line| line.start("referee")).transpose()?;
        let mut rested_opponent = None;
        let numbers = std::iter::repeat_with(|| next_game.fetch_add(1, Ordering::Relaxed));
        for number in numbers.take_while(|&number| number < self.games.into()) {
            let mut opponent = match rested_opponent.take() {
                Some(opponent) => opponent,
                None => self.opponent.start("opponent")?,
            };
            // Matches with nearby seeds still share no game.
            engine.settings_mut().seed = seed.wrapping_add(number << 32);
            let color = Color::BOTH[number as usize % 2];
            let referee = referee.as_mut().map(|referee| &mut referee.client);
            let outcome =
                arena::play_game(&mut engine, color, &mut opponent.client, referee, terms)?;
            if !matches!(outcome.ending, Ending::Forfeited(_)) {
                rested_opponent = Some(opponent);
            }
            results
                .send(Ok((number, outcome)))
                .map_err(|_| anyhow::anyhow!("the match has ended"))?;
        }
        Ok(())
    }
}
