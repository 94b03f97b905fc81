//! The time to search given boards, beside nneonneo's.

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use cpu_time::ProcessTime;
use game2048::{Board, Boards, Direction, Solver};
use serde_json::json;

use super::nneonneo::{self, Nneonneo};
use crate::race::{Turn, take_turns};
use crate::report::Report;

#[derive(Args)]
pub(crate) struct Speed {
    /// Files of boards, as `game2048 best` reads them
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// nneonneo=PATH, its shared library
    #[arg(long, value_name = "NAME=PATH", value_parser = nneonneo::path)]
    peer: Option<PathBuf>,
    #[command(flatten)]
    report: Report,
}

impl Speed {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let peer = self.peer.as_deref().map(Nneonneo::load).transpose()?;
        for file in &self.files {
            let boards = read(file).with_context(|| format!("cannot read {}", file.display()))?;
            self.compare(file, &boards, peer.as_ref())?;
        }
        Ok(())
    }

    fn compare(
        &self,
        file: &Path,
        boards: &[Board],
        peer: Option<&Nneonneo>,
    ) -> anyhow::Result<()> {
        let (mut our_moves, mut its_moves) = (Vec::new(), Vec::new());
        // Each round starts with an empty cache, and values even a forced move, as the peer does.
        let ours = || {
            let solver = Solver::new(super::one_thread())?;
            timed(boards, &mut our_moves, |board| solver.evaluate(board).best())
        };
        let mut field: Vec<Turn<'_>> = vec![("game2048".into(), Box::new(ours))];
        if let Some(peer) = peer {
            let its = || timed(boards, &mut its_moves, |board| peer.choose(board));
            field.push(("nneonneo".into(), Box::new(its)));
        }
        let records = take_turns(field, self.report.rounds)?;

        let (mut out, name, count) =
            (io::stdout().lock(), file.display().to_string(), boards.len());
        let same = our_moves.iter().zip(&its_moves).filter(|(ours, its)| ours == its).count();
        let ratio = records.get(1).map(|peer| records[0].ratio_to(peer));
        let milliseconds: Vec<_> =
            records.iter().map(|record| 1e3 / record.rate().median).collect();
        if self.report.json {
            let row = json!({
                "file": name, "boards": count, "milliseconds": milliseconds[0],
                "peer_milliseconds": milliseconds.get(1), "same_moves": peer.map(|_| same),
                "ratio": ratio.as_ref().map(|ratio| ratio.median),
                "quartiles": ratio.map(|ratio| ratio.quartiles),
            });
            return Ok(writeln!(out, "{row}")?);
        }
        writeln!(
            out,
            "\n{name}: {count} boards, median of {} rounds (quartiles)",
            self.report.rounds
        )?;
        for (record, milliseconds) in records.iter().zip(milliseconds) {
            writeln!(out, "{:10}{milliseconds:10.3} ms of CPU a board", record.name)?;
        }
        Ok(match ratio {
            Some(ratio) => writeln!(out, "{ratio} times as fast, with the same move on {same}"),
            None => writeln!(out, "nneonneo     skipped, since no --peer names it"),
        }?)
    }
}

fn read(file: &Path) -> anyhow::Result<Vec<Board>> {
    let boards = Boards::new(BufReader::new(File::open(file)?)).map(|board| Ok(board??));
    let boards = boards.collect::<anyhow::Result<Vec<_>>>()?;
    ensure!(!boards.is_empty(), "it has no boards");
    Ok(boards)
}

/// Chooses a move for each board, and returns the boards per CPU-second.
fn timed(
    boards: &[Board],
    moves: &mut Vec<Option<Direction>>,
    choose: impl Fn(Board) -> Option<Direction>,
) -> anyhow::Result<f64> {
    let start = ProcessTime::try_now()?;
    *moves = boards.iter().copied().map(choose).collect();
    Ok(boards.len() as f64 / start.try_elapsed()?.as_secs_f64())
}
