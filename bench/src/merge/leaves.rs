//! The visits that one tree makes, when worker processes evaluate its leaves with a network.

use std::io::{self, Write};
use std::time::Duration;

use ggp_merge::{Rule, Team};
use go_core::{Color, Game, Komi, Size};
use serde_json::json;
use test_redis::Server;

use super::pool::WorkerPool;
use super::subject::Subject;
use crate::race::{Turn, take_turns};
use crate::report::Report;

/// Each of the `counts` includes the engine, which evaluates too. A count above the machine's cores is left out.
pub(super) fn throughput(
    counts: &[usize],
    time: Duration,
    subject: &Subject,
    report: &Report,
) -> anyhow::Result<()> {
    let (server, cores) = (Server::start(&[])?, std::thread::available_parallelism()?.get());
    let entrant = |&count: &usize| -> anyhow::Result<Turn<'_>> {
        let pool = WorkerPool::start(&server, count - 1, subject, true)?;
        let mut engine = super::with_network(None, 0);
        if count > 1 {
            engine =
                engine.with_team(Team::new().with_cluster(pool.cluster.clone()), Rule::default());
        }
        engine.settings_mut().time = Some(time);
        let run = move || {
            let _kept = &pool;
            engine.forget();
            engine.settings_mut().seed += 1;
            let decision = engine.choose(&Game::new(Size::NINE), Color::Black, Komi::default())?;
            Ok(decision.playouts() as f64 / decision.elapsed.as_secs_f64())
        };
        Ok((count.to_string(), Box::new(run)))
    };
    let field =
        counts.iter().filter(|&&count| count <= cores).map(entrant).collect::<Result<_, _>>()?;
    let records = take_turns(field, report.rounds)?;
    for (workers, record) in counts.iter().zip(&records) {
        let (rate, ratio) = (record.rate().median, record.ratio_to(&records[0]));
        let line = match report.json {
            true => json!({ "workers": workers, "rate": rate, "ratio": ratio.median }).to_string(),
            false => format!("{workers} workers: {rate:.0} visits a second, {ratio} times one's"),
        };
        writeln!(io::stdout(), "{line}")?;
    }
    Ok(())
}
