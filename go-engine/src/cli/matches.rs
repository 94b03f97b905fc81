//! The `match` command.

use std::io::{self, Write};
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use anyhow::anyhow;
use clap::{Args, value_parser};
use go_core::{Color, Komi, Size};
use go_engine::arena::{self, Ending, Tally, Terms};
use go_engine::gtp::Client;
use serde_json::json;

use crate::options::{self, Options};
use crate::{interrupt, log};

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
    #[arg(long, value_name = "K", default_value_t, allow_negative_numbers = true)]
    komi: Komi,
    /// Each side's clock for a whole game, in seconds
    #[arg(long, value_name = "S", value_parser = options::seconds, allow_negative_numbers = true)]
    time: Option<Duration>,
    /// A GTP engine that scores the games [default: we score them]
    #[arg(long, value_name = "COMMAND")]
    referee: Option<CommandLine>,
    /// The seconds after which an engine counts as hung, where no clock applies
    #[arg(long, value_name = "S", default_value = "60", value_parser = options::seconds)]
    timeout: Duration,
}

impl Match {
    pub(crate) fn run(&self, options: &Options) -> anyhow::Result<()> {
        let mut tally = Tally::default();
        let outcome = self.play(options, &mut tally);
        // The games already played count, even if a later one went wrong.
        if tally.games() > 0 {
            report(&tally, options.json)?;
        }
        outcome
    }

    fn play(&self, options: &Options, tally: &mut Tally) -> anyhow::Result<()> {
        let mut engine = options.engine()?;
        let mut terms = Terms::new(self.size);
        (terms.komi, terms.clock, terms.patience) = (self.komi, self.time, self.timeout);
        let mut referee = self.referee.as_ref().map(|line| line.start("referee")).transpose()?;
        let mut rested_opponent = None;
        let seed = engine.settings().seed;
        log(format_args!("playing on {} with seed {seed}", engine.backend_name()));

        for number in 0..self.games {
            let mut opponent = match rested_opponent.take() {
                Some(opponent) => opponent,
                None => self.opponent.start("opponent")?,
            };
            // Matches with nearby seeds still share no game.
            engine.settings_mut().seed = seed.wrapping_add(u64::from(number) << 32);
            let color = Color::BOTH[number as usize % 2];
            let outcome =
                arena::play_game(&mut engine, color, &mut opponent, referee.as_mut(), &terms)?;
            log(format_args!("game {}/{}: {outcome}", number + 1, self.games));
            tally.record(&outcome);
            if !matches!(outcome.ending, Ending::Forfeited(_)) {
                rested_opponent = Some(opponent);
            }
        }
        Ok(())
    }
}

fn report(tally: &Tally, as_json: bool) -> io::Result<()> {
    let Tally { wins, losses, draws, forfeits, .. } = tally;
    let (games, interval, mut out) = (tally.games(), tally.interval(), io::stdout().lock());
    if as_json {
        let report = json!({
            "games": games,
            "wins": wins,
            "losses": losses,
            "draws": draws,
            "forfeits": forfeits,
            "interval": interval,
        });
        return writeln!(out, "{report}");
    }
    let [low, high] = interval.map(|share| 100.0 * share);
    writeln!(
        out,
        "games {games}: won {wins}, lost {losses}, drawn {draws}, forfeited to us {forfeits}"
    )?;
    writeln!(out, "share of wins without forfeits: {low:.1}% to {high:.1}% (95% interval)")
}

/// A program and its arguments.
#[derive(Clone)]
struct CommandLine {
    program: String,
    arguments: Vec<String>,
}

impl CommandLine {
    fn start(&self, role: &'static str) -> anyhow::Result<Client> {
        let client = Client::start(&self.program, &self.arguments);
        let client = client.map_err(|error| anyhow!("the {role} {error}{}", self.hint()))?;
        interrupt::watch(role, client.process_id())?;
        Ok(client)
    }

    /// Debian installs Go engines outside the usual `PATH`.
    fn hint(&self) -> String {
        let debian = Path::new("/usr/games").join(&self.program);
        if debian != Path::new(&self.program) && debian.exists() {
            format!("; try {}", debian.display())
        } else {
            String::new()
        }
    }
}

impl FromStr for CommandLine {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // On Windows a backslash separates folders, and escapes nothing.
        let text = if cfg!(windows) { text.replace('\\', "/") } else { text.to_owned() };
        let mut words = shlex::split(&text).ok_or("a quotation is not closed")?.into_iter();
        Ok(Self {
            program: words.next().ok_or("the command is empty")?,
            arguments: words.collect(),
        })
    }
}
