//! Games of 9x9 at equal time, between a search on the GPU and the same search on all the CPU's cores.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use go_core::Color;
use go_engine::Engine;
use go_engine::arena::Tally;
use serde_json::json;

use super::Gpu;
use crate::game::winner;
use crate::report::Report;

impl Gpu {
    /// The first of the `engines` is the GPU's.
    pub(super) fn play(
        &self,
        report: &Report,
        name: &str,
        mut engines: [Engine; 2],
    ) -> anyhow::Result<()> {
        let (started, time) = (Instant::now(), Duration::from_millis(self.milliseconds) / 2);
        let (mut tally, mut used) = (Tally::default(), [(Duration::ZERO, 0); 2]);
        while tally.games() == 0 || started.elapsed().as_secs() < self.match_seconds {
            let side = tally.games() as usize % 2;
            for engine in &mut engines {
                engine.forget();
                (engine.settings_mut().time, engine.settings_mut().seed) =
                    (Some(time), tally.games());
            }
            let mut players = engines.each_mut();
            players.rotate_right(side);
            let won = winner(players, |color, search| {
                let (before, used) = (ProcessTime::try_now()?, &mut used[color.index() ^ side]);
                let choice = search()?;
                *used = (used.0 + before.try_elapsed()?, used.1 + 1);
                Ok(choice)
            })?;
            *if won == Color::BOTH[side] { &mut tally.wins } else { &mut tally.losses } += 1;
        }
        let (wins, games, [low, high]) = (tally.wins, tally.games(), tally.interval());
        let [gpu, cpu] = used.map(|(time, moves)| time.as_secs_f64() / f64::from(moves));
        let line = match report.json {
            true => report.with_gpu(json!({
                "name": format!("match with {name}"), "seconds": time.as_secs_f64(), "wins": wins, "games": games,
                "interval": [low, high], "cpu_seconds_per_move": { "ours": gpu, "opponent": cpu },
            }))
            .to_string(),
            false => format!(
                "\nWith {name} at {time:?} a move, the GPU won {wins} of {games} games of 9x9 (95% interval: \
                 {low:.2} to {high:.2}). CPU seconds a move: {gpu:.2}, against {cpu:.2}"
            ),
        };
        Ok(writeln!(io::stdout(), "{line}")?)
    }
}
