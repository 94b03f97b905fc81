//! The `network` command.

mod katago;
mod limit;
mod loading;
mod search;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::{Args, value_parser};
use cpu_time::ThreadTime;
use go_core::{Game, Komi, Move, Size};
use go_net::{Isa, Network, Prediction, Query, Session};
use serde_json::{Value, json};

use crate::peer_path;
use crate::race::{Record, Turn, take_turns};

pub(crate) use katago::networks;

/// About how long each entrant runs in a round.
const TURN_SECONDS: f64 = 0.2;
const BATCHES: [usize; 4] = [1, 2, 4, 8];

#[derive(Args)]
pub(crate) struct Networks {
    /// A network's file; repeat it for more [default: the peer's b6 and b10]
    #[arg(long, value_name = "FILE")]
    network: Vec<PathBuf>,
    /// The size of the board; repeat it for more
    #[arg(long, value_name = "N", default_values_t = [Size::NINE, Size::NINETEEN])]
    size: Vec<Size>,
    /// katago=DIR, where conda-forge's package is installed
    #[arg(long, value_name = "NAME=PATH", value_parser = |text: &str| peer_path("katago", text))]
    peer: Option<PathBuf>,
    /// How often each entrant is timed
    #[arg(long, value_name = "N", default_value_t = 9, value_parser = value_parser!(u32).range(1..))]
    rounds: u32,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Loading is measured in a process of its own, which this starts.
    #[arg(long, hide = true)]
    only_load: bool,
}

impl Networks {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        let files = match &self.peer {
            Some(folder) if self.network.is_empty() => katago::networks(folder),
            _ => self.network.clone(),
        };
        if files.is_empty() {
            let why = "no --network FILE or --peer katago=DIR";
            return self.print(json!({ "skipped": why }), format!("skipped: {why}"));
        }
        for file in &files {
            if self.only_load {
                return self.print(loading::measure(file, &self.size)?, String::new());
            }
            let network = open(file)?;
            let row = loading::measure_apart(file, &self.size)?;
            let text = loading::describe(&row);
            self.print(row, format!("\n{}: {text}", network.name()))?;
            self.size.iter().try_for_each(|&size| self.compare(file, &network, size))?;
        }
        Ok(())
    }

    fn compare(&self, file: &Path, network: &Network, size: Size) -> anyhow::Result<()> {
        let games = middle_games(network, size)?;
        let mut field = Vec::new();
        if let Some(folder) = &self.peer {
            field = katago::entrants(folder, file, &games[games.len() / 2])?;
        }
        let peers = field.len();
        let widest = Session::new(network).isa();
        let mut isas = Vec::new();
        for isa in Isa::available().filter(|&isa| Session::with_isa(network, isa).is_ok()) {
            let best = [Session::new(network).best_batch(size)];
            let batches: &[usize] = match isa {
                _ if Some(isa) == widest => &BATCHES,
                Isa::Portable => &[1],
                _ => &best,
            };
            for &batch in batches {
                field.push(evaluations(Session::with_isa(network, isa)?, isa, &games, batch));
                isas.push(isa);
            }
        }
        field.push(search::entrant(network, &games[games.len() / 2]));
        isas.push(Isa::widest());
        field.extend(Isa::available().filter_map(limit::entrant));

        let records = take_turns(field, self.rounds)?;
        let (entrants, limits) = records.split_at(peers + isas.len());
        let fastest = |a: &&Record, b: &&Record| a.rate().median.total_cmp(&b.rate().median);
        let base = entrants[..peers].iter().max_by(fastest).unwrap_or(&entrants[0]);
        if !self.json {
            let (rounds, base) = (self.rounds, &base.name);
            writeln!(
                io::stdout(),
                "\n{size}x{size}, median of {rounds} rounds (quartiles), as a ratio to {base}"
            )?;
            writeln!(
                io::stdout(),
                "{:20}{:>28}  {:24}of the multiply-add limit",
                "",
                "evaluations per CPU-second",
                "ratio"
            )?;
        }
        for (index, record) in entrants.iter().enumerate() {
            let isa = index.checked_sub(peers).map(|index| isas[index].name());
            let limit = limits.iter().find(|limit| Some(&*limit.name) == isa);
            let share = limit
                .map(|limit| record.ratio_to(limit).median * network.multiply_adds(size) as f64);
            let (name, rate, ratio) = (&record.name, record.rate().median, record.ratio_to(base));
            let percent = share.map_or(String::new(), |share| format!("{:.0}%", 100.0 * share));
            let row = json!({
                "network": network.name(), "size": size.get(), "name": name, "rate": rate, "per": "CPU-second",
                "base": base.name, "ratio": ratio.median, "quartiles": ratio.quartiles,
                "share": share, "limit": limit.map(|limit| limit.rate().median),
            });
            self.print(row, format!("{name:20}{rate:28.1}  {:24}{percent}", ratio.to_string()))?;
        }
        Ok(())
    }

    fn print(&self, row: Value, text: String) -> anyhow::Result<()> {
        Ok(writeln!(io::stdout(), "{}", if self.json { row.to_string() } else { text })?)
    }
}

fn open(file: &Path) -> anyhow::Result<Network> {
    Network::open(file).with_context(|| format!("cannot load {}", file.display()))
}

/// Eight positions from the middle of a game in which the network plays its first choice.
fn middle_games(network: &Network, size: Size) -> anyhow::Result<Vec<Game>> {
    let (mut session, mut game, mut games) = (Session::new(network), Game::new(size), Vec::new());
    while games.len() < 8 {
        let policy = session.predict(Query::new(&game, Komi::default()))?.policy;
        let color = game.position().to_move();
        let legal = game.legal_points(color).into_iter().map(Move::from);
        let best = legal.max_by(|a, b| policy[a.index(size)].total_cmp(&policy[b.index(size)]));
        game.play(color, best.unwrap_or(Move::Pass))?;
        if game.move_count() >= size.area() / 3 {
            games.push(game.clone());
        }
    }
    Ok(games)
}

/// The whole way from a game to a prediction, with the inputs' ladders and the softmax.
fn evaluations(mut session: Session, isa: Isa, games: &[Game], batch: usize) -> Turn<'_> {
    let queries = Vec::from_iter(games.iter().map(|game| Query::new(game, Komi::default())));
    let (mut predictions, mut next) = (vec![Prediction::default(); batch], 0);
    let run = move || {
        let (start, mut count) = (ThreadTime::try_now()?, 0);
        while start.try_elapsed()?.as_secs_f64() < TURN_SECONDS {
            next = if next + 2 * batch > queries.len() { 0 } else { next + batch };
            session.evaluate(&queries[next..][..batch], &mut predictions)?;
            count += batch;
        }
        Ok(count as f64 / start.try_elapsed()?.as_secs_f64())
    };
    (format!("{isa}, batch {batch}"), Box::new(run))
}
