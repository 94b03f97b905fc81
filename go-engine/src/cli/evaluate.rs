//! The `evaluate` command.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use go_core::{Game, Komi, Move};
use go_engine::full_komi;
use go_engine::go_net::{Isa, Prediction, Query, Session};
use go_engine::review::words;
use serde_json::json;

use crate::options::Options;
use crate::records;

/// How many moves the table for people shows.
const SHOWN: usize = 8;

#[derive(Args)]
pub(crate) struct Evaluate {
    /// A game record, or - for stdin
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The position after this many moves; 0 is the start [default: the end]
    #[arg(long = "move", value_name = "N")]
    after: Option<usize>,
    /// White's compensation, in points [default: the record's, else 7.5, or 0.5 with a handicap]
    #[arg(long, value_name = "K")]
    komi: Option<Komi>,
}

impl Evaluate {
    pub(crate) fn run(&self, options: &Options) -> anyhow::Result<()> {
        let record = &records::open(&self.file)?;
        let start = records::start(record, &self.file, options.rules)?;
        let replay = records::advance(start, &self.file, self.after)?;
        let (game, komi) = (replay.game(), records::komi_or_usual(self.komi, &replay)?);
        let builder = options.backend.builder(options.search(), NonZeroUsize::MIN)?;
        let network = options.network.open()?;
        let mut session = match builder.network_device(&network)? {
            Some(device) => Session::on_device(device),
            None => Session::with_isa(&network, builder.isa.unwrap_or_else(Isa::widest))?,
        };
        let query = Query::new(game, full_komi(game.rules(), komi, replay.handicap_stones()));
        let prediction = session.predict(query)?;

        let mut out = io::stdout().lock();
        if options.json {
            return Ok(writeln!(out, "{}", json(game, &prediction))?);
        }
        let (rate, score) =
            (words::percent(prediction.win_rate.into()), words::score(prediction.lead.into()));
        let (number, side) = (replay.moves_played(), words::side(game.position().to_move()));
        writeln!(out, "{}\n\n{:#}\n", words::title(record.first(), &replay, komi), game.board())?;
        writeln!(
            out,
            "After move {number}, {side} to play: Black wins {rate}, {score}\n\nmove  policy"
        )?;
        let mut moves = Vec::from_iter(policy(game, &prediction).flatten());
        moves.sort_by(|one, other| other.1.total_cmp(&one.1));
        for (play, prior) in moves.into_iter().take(SHOWN) {
            writeln!(out, "{play:<4}  {:5.1}%", 100.0 * prior)?;
        }
        Ok(())
    }
}

/// Each move with its prior, in reading order and then the pass, or `None` where it is illegal.
fn policy(game: &Game, prediction: &Prediction) -> impl Iterator<Item = Option<(Move, f32)>> {
    let legal = game.legal_points(game.position().to_move());
    prediction.policy.iter().enumerate().map(move |(index, &prior)| {
        let play = Move::from_index(index, game.size())?;
        play.point().is_none_or(|point| legal.contains(point)).then_some((play, prior))
    })
}

fn json(game: &Game, prediction: &Prediction) -> serde_json::Value {
    json!({
        "to_move": game.position().to_move().to_string(),
        "winrate": prediction.win_rate,
        "score": prediction.lead,
        "policy": Vec::from_iter(policy(game, prediction).map(|edge| edge.map(|(_, prior)| prior))),
        "ownership": prediction.ownership,
    })
}
