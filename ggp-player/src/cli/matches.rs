//! The `match` command.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, ensure};
use clap::{Args, ValueEnum, value_parser};
use ggp_player::{Contestant, PlayError, Player, play_match};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;

use crate::options::Options;
use crate::sheet::Sheet;

/// The time for a move that has no other limit.
const DEFAULT_TIME: Duration = Duration::from_millis(100);

/// With --seconds, it waits for grounding as long as for a move, and at least this long.
const MIN_PATIENCE: Duration = Duration::from_secs(1);

#[derive(Args)]
pub(crate) struct Match {
    #[command(flatten)]
    sheet: Sheet,
    /// One for each role [default: uct, and random for the other roles]
    #[arg(long, value_name = "LIST", value_enum, value_delimiter = ',')]
    players: Vec<Kind>,
    /// Each game moves every player on to the next role
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    games: u32,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Kind {
    Uct,
    Random,
}

/// One player's results. It wins a game if its goal is higher than every other, and a puzzle if its
/// goal is 100.
#[derive(Clone, Default)]
struct Tally {
    goals: u64,
    wins: u32,
    losses: u32,
}

impl Match {
    pub(crate) fn run(&self, options: &Options) -> anyhow::Result<()> {
        let (mut settings, team) = (options.settings(), options.cluster.teams()?);
        let patience = settings.time.filter(|_| options.grounding_seconds.is_none());
        settings.time = settings.time.or(settings.playouts.is_none().then_some(DEFAULT_TIME));
        let game = self.sheet.game(&settings, patience.map(|time| time.max(MIN_PATIENCE)))?;
        let seed = settings.seed;
        let roles = game.rules().roles();
        let kinds = self.kinds(roles)?;
        let names = Vec::from_iter(
            kinds.iter().map(|&kind| if kind == Kind::Uct { "uct" } else { "random" }),
        );

        settings.memory /= kinds.iter().filter(|&&kind| kind == Kind::Uct).count().max(1);

        let (mut seeds, mut warned) = (fastrand::Rng::with_seed(seed), BTreeSet::new());
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} games, {eta} to go")?;
        let bar = ProgressBar::new(self.games.into()).with_style(style);
        let mut tallies = vec![Tally::default(); roles.len()];
        crate::log(format_args!("playing with seed {seed}"));
        for number in 0..self.games as usize {
            // New players, so that no game starts with another's tree.
            let mut contestants = Vec::from_iter(kinds.iter().map(|kind| {
                settings.seed = seeds.u64(..);
                match kind {
                    Kind::Uct => {
                        Contestant::Uct(Box::new(Player::with_team(&game, &settings, team())))
                    }
                    Kind::Random => Contestant::Random,
                }
            }));
            contestants.rotate_right(number % roles.len());
            let record = play_match(&game, &mut contestants, seeds.u64(..));
            let record = record.map_err(explain).with_context(|| format!("game {}", number + 1))?;
            let mut results = Vec::new();
            for (player, tally) in tallies.iter_mut().enumerate() {
                let role = (player + number) % roles.len();
                tally.add(&record.goals, role);
                results
                    .push(format!("{} as {} {}", names[player], roles[role], record.goals[role]));
            }
            bar.suspend(|| {
                record
                    .warnings
                    .iter()
                    .filter(|&warning| warned.insert(warning.clone()))
                    .for_each(crate::warn);
                crate::log(format_args!(
                    "game {}, {} moves: {}",
                    number + 1,
                    record.moves,
                    results.join(", ")
                ));
            });
            bar.inc(1);
        }
        bar.finish_and_clear();
        self.print(options, &names, &tallies, seed)
    }

    fn kinds(&self, roles: &[String]) -> anyhow::Result<Vec<Kind>> {
        if self.players.is_empty() {
            return Ok((0..roles.len())
                .map(|role| if role == 0 { Kind::Uct } else { Kind::Random })
                .collect());
        }
        let (given, wanted) = (self.players.len(), roles.len());
        ensure!(
            given == wanted,
            "--players names {given}, but the game needs {wanted}: {}",
            roles.join(", ")
        );
        Ok(self.players.clone())
    }

    fn print(
        &self,
        options: &Options,
        names: &[&str],
        tallies: &[Tally],
        seed: u64,
    ) -> anyhow::Result<()> {
        let (games, mean) =
            (self.games, |tally: &Tally| tally.goals as f64 / f64::from(self.games));
        let row = json!({
            "games": games, "players": names, "mean_goals": Vec::from_iter(tallies.iter().map(mean)),
            "wins": Vec::from_iter(tallies.iter().map(|tally| tally.wins)),
            "losses": Vec::from_iter(tallies.iter().map(|tally| tally.losses)), "seed": seed,
        });
        let lines = names.iter().zip(tallies).map(|(name, tally @ Tally { wins, losses, .. })| {
            format!("{name}: mean goal {:.1}; won {wins} and lost {losses} of {games}", mean(tally))
        });
        options.print(row, Vec::from_iter(lines).join("\n"))
    }
}

fn explain(error: PlayError) -> anyhow::Error {
    match error {
        PlayError::Reasoner(gdl::Error::Time) => anyhow::Error::from(error)
            .context("the rules need more than --seconds to follow one move"),
        _ => error.into(),
    }
}

impl Tally {
    fn add(&mut self, goals: &[u8], role: usize) {
        let others = goals.iter().enumerate().filter(|&(other, _)| other != role);
        let (own, best) = (goals[role], others.map(|(_, &goal)| goal).max());
        self.goals += u64::from(own);
        self.wins += u32::from(best.map_or(own == 100, |best| own > best));
        self.losses += u32::from(own < best.unwrap_or(100));
    }
}
