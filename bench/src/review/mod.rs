//! The `review` command: how many of a game's largest mistakes a review finds, and how long it takes.

mod katago;

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, ensure};
use clap::{Args, value_parser};
use go_core::{Color, Komi};
use go_engine::review::{self, Effort, Ranking, Reviewed};
use go_engine::{Engine, NetworkEvaluator, Settings, built_in_network, full_komi};
use go_net::Network;
use go_sgf::{Collection, Replay};
use go_simd::Threaded;
use serde_json::json;

use crate::peer_path;

/// A review should have the reference's `LARGEST` mistakes among its own `LISTED`.
const LARGEST: usize = 5;
const LISTED: usize = 10;

#[derive(Args)]
pub(crate) struct Review {
    /// Game records
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Review with this network [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// katago=DIR, where conda-forge's package is installed
    #[arg(long, value_name = "NAME=PATH", value_parser = |text: &str| peer_path("katago", text))]
    peer: Option<PathBuf>,
    /// Where KataGo's answers are kept for later runs
    #[arg(long, value_name = "DIR", default_value = "target/review-reference")]
    reference: PathBuf,
    /// How many reviews each game gets. With two, it says how well they agree
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u64).range(1..=2))]
    seeds: u64,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

/// Sums over reviews.
#[derive(Default)]
struct Tally {
    moves: usize,
    seconds: f64,
    /// The reference's largest mistakes, and those that are among the review's costliest moves, and its findings.
    wanted: usize,
    in_moves: usize,
    in_findings: usize,
    /// For each game, how many of the largest mistakes two seeds share.
    shared: Vec<usize>,
}

impl Review {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        let open =
            |file: &PathBuf| Collection::read_from(File::open(file)?).map_err(anyhow::Error::from);
        let records = self
            .files
            .iter()
            .map(|file| open(file).with_context(|| format!("cannot read {file:?}")));
        let records = records.collect::<anyhow::Result<Vec<_>>>()?;
        let games = records.iter().zip(&self.files).map(|(record, file)| Played::new(record, file));
        let games = games.collect::<anyhow::Result<Vec<_>>>()?;
        let queries =
            Vec::from_iter(games.iter().map(|game| katago::query(game.end.game(), game.komi)));
        let leads = katago::leads(&queries, self.peer.as_deref(), &self.reference)?;

        let network =
            self.network.as_ref().map_or_else(|| Ok(built_in_network()), Network::open)?;
        let (name, mut tally) = (network.name().to_owned(), Tally::default());
        let mut engine = Engine::new(Threaded::default(), Settings::default())
            .with_evaluator(NetworkEvaluator::new(network));
        for (game, leads) in games.iter().zip(leads) {
            let sign = |color| if color == Color::Black { 1.0 } else { -1.0 };
            let losses = game
                .end
                .game()
                .moves()
                .zip(leads.array_windows())
                .map(|((color, _), [before, after])| sign(color) * (before - after));
            let (wanted, mut tops) = (costliest(losses, LARGEST), Vec::new());
            for seed in 0..self.seeds {
                engine.settings_mut().seed = seed;
                let started = Instant::now();
                let reviewed = review::whole_game(
                    &mut engine,
                    &game.start,
                    game.komi,
                    Effort::default(),
                    || {},
                )?;
                tally.seconds += started.elapsed().as_secs_f64();
                tops.push(tally.add(&reviewed, &wanted));
            }
            tally.shared.extend(tops.get(1).map(|second| common(&tops[0], second)));
            crate::log(format_args!("{} of {} found so far", tally.in_moves, tally.wanted));
        }
        Ok(self.print(&name, &tally)?)
    }

    fn print(&self, network: &str, tally: &Tally) -> io::Result<()> {
        let Tally { wanted, in_moves, in_findings, shared, .. } = tally;
        let seconds = 250.0 * tally.seconds / tally.moves as f64;
        let line = match self.json {
            true => json!({
                "network": network, "games": self.files.len(), "seeds": self.seeds, "wanted": wanted, "in_moves": in_moves,
                "in_findings": in_findings, "shared_by_seeds": shared, "seconds_for_250_moves": seconds,
            })
            .to_string(),
            false => format!(
                "{network}: of KataGo's {wanted} largest mistakes, {in_moves} are among its {LISTED} costliest moves, and \
                 {in_findings} in its first {LISTED} findings. Two seeds share {shared:?} of {LARGEST}. 250 moves take {seconds:.1} s"
            ),
        };
        writeln!(io::stdout(), "{line}")
    }
}

impl Tally {
    /// Returns the review's own largest mistakes.
    fn add(&mut self, reviewed: &[Reviewed], wanted: &[usize]) -> Vec<usize> {
        let losses = reviewed.iter().filter_map(|one| Some(one.played.as_ref()?.points_lost));
        let (mut listed, findings) =
            (costliest(losses, LISTED), review::findings(reviewed, Ranking::Points, None));
        let found =
            Vec::from_iter(findings.into_iter().take(LISTED).flat_map(|finding| finding.misses));
        (self.moves, self.wanted) = (self.moves + reviewed.len() - 1, self.wanted + wanted.len());
        self.in_moves += common(wanted, &listed);
        self.in_findings += common(wanted, &found);
        listed.truncate(LARGEST);
        listed
    }
}

struct Played<'a> {
    start: Replay<'a>,
    end: Replay<'a>,
    komi: Komi,
}

impl<'a> Played<'a> {
    fn new(record: &'a Collection, file: &Path) -> anyhow::Result<Self> {
        let play = || {
            let start = Replay::new(record.first())?;
            let mut end = start.clone();
            end.advance_to(usize::MAX)?;
            ensure!(end.game().move_count() == end.moves_played(), "it sets up stones in mid-game");
            let komi = end.komi()?.unwrap_or(end.usual_komi());
            Ok(Self {
                komi: full_komi(end.game().rules(), komi, end.handicap_stones()),
                start,
                end,
            })
        };
        play().with_context(|| format!("cannot play {file:?}"))
    }
}

/// The numbers of the `count` moves with the largest `losses`, the worst first.
fn costliest(losses: impl Iterator<Item = f64>, count: usize) -> Vec<usize> {
    let mut moves = Vec::from_iter((1..).zip(losses));
    moves.sort_by(|one, other| other.1.total_cmp(&one.1));
    moves.into_iter().take(count).map(|(number, _)| number).collect()
}

fn common(one: &[usize], other: &[usize]) -> usize {
    one.iter().filter(|number| other.contains(number)).count()
}
