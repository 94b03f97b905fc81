//! moporgic's TDL2048+, run as a program on one thread.
//!
//! Its times are those that it prints for each block of games. They leave out loading and saving its weights.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, ensure};

use super::games::{Scores, Training};

/// Its four 6-tuples, which learn fastest of its standard networks.
const NETWORK: [&str; 2] = ["-n", "4x6patt"];

pub(super) fn path(text: &str) -> Result<PathBuf, String> {
    crate::peer_path("tdl2048", text)
}

pub(super) struct Tdl<'a> {
    pub(super) program: &'a Path,
    pub(super) weights: PathBuf,
}

/// What it prints about some games.
#[derive(Debug, PartialEq)]
struct Block {
    time: Duration,
    moves: u64,
    mean_score: u64,
    max_tile: u32,
}

impl Tdl<'_> {
    /// Trains with temporal coherence for at least `time`. It stops only after a count of games, so it gets several
    /// runs, each planned to take two thirds of the time that is left.
    pub(super) fn train(&self, time: Duration) -> anyhow::Result<Training> {
        let (mut moves, mut used, mut blocks) = (0, Duration::ZERO, 1);
        while used < time {
            let options = ["-a", "1.0", "-t", &format!("{blocks}x1000"), "-s", &moves.to_string()];
            let done = self.run(if moves == 0 { "-o" } else { "-io" }, &options)?;
            moves += done.iter().map(|block| block.moves).sum::<u64>();
            used += done.iter().map(|block| block.time).sum::<Duration>();
            // Games get longer as it learns, and most of all at first.
            let fitting =
                time.saturating_sub(used).div_duration_f64(done[done.len() - 1].time) as u64;
            blocks = (fitting * 2 / 3).clamp(1, 8 * blocks);
        }
        Ok((moves, used))
    }

    /// Plays by expectimax, with its cache and with tile downgrading. One ply is no search.
    pub(super) fn play(&self, plies: u8, games: u32) -> anyhow::Result<Scores> {
        let (depth, games) = (format!("{plies}p"), format!("{games}x1"));
        // Its manual warns that the cache slows a search of under three plies.
        let cache: &[&str] = if plies < 3 { &[] } else { &["-c", "256M"] };
        let mut scores = Scores::default();
        for game in self
            .run("-i", &[&["-e", &games, "-d", &depth, "-h", "32768", "-s", "1"], cache].concat())?
        {
            scores.summary.add_result(game.mean_score, game.max_tile);
            scores.moves += game.moves;
            scores.time += game.time;
        }
        Ok(scores)
    }

    fn run(&self, weights_option: &str, options: &[&str]) -> anyhow::Result<Vec<Block>> {
        let mut command = Command::new(self.program);
        command.args(NETWORK).arg(weights_option).arg(&self.weights).args(options);
        let output = command.output().with_context(|| format!("cannot run {:?}", self.program))?;
        let blocks = blocks(&String::from_utf8_lossy(&output.stdout));
        ensure!(output.status.success() && !blocks.is_empty(), "{command:?} reported no games");
        Ok(blocks)
    }
}

fn blocks(log: &str) -> Vec<Block> {
    let block = |lines: &[&str]| {
        let mut speed = lines[0].split_whitespace().skip(1);
        let milliseconds: u64 = speed.next()?.strip_suffix("ms")?.parse().ok()?;
        let rate: f64 = speed.next()?.strip_suffix("ops")?.parse().ok()?;
        let fields = lines[1].strip_prefix("local:")?.split_whitespace();
        let field = |name| fields.clone().find_map(|field| field.strip_prefix(name));
        // A block under a millisecond has no rate.
        let moves =
            if rate.is_finite() { (rate * milliseconds as f64 / 1e3).round() as u64 } else { 0 };
        let time = Duration::from_millis(milliseconds);
        Some(Block {
            time,
            moves,
            mean_score: field("avg=")?.parse().ok()?,
            max_tile: field("tile=")?.parse().ok()?,
        })
    };
    Vec::from_iter(log.lines()).windows(2).filter_map(block).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_is_read_and_the_summary_is_not() {
        let log = "002/003 728ms 1368.13ops\nlocal:  avg=16736 max=16736 tile=1024 win=0.00%\n\
            total:  avg=44278 max=71820 tile=4096 win=50.00%\n\n\
            summary 4141ms 1495.53ops\ntotal:  avg=41621 max=71820 tile=4096 win=66.67%\n";
        let time = Duration::from_millis(728);
        assert_eq!(blocks(log), [Block { time, moves: 996, mean_score: 16736, max_tile: 1024 }]);
    }
}
