//! The `playouts` command.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::ensure;
use clap::Args;
use gdl::Totals;
use serde_json::json;

use crate::options::{self, Options};
use crate::sheet::Sheet;

/// How long after --seconds a game under way may take to end, before the run fails.
const MAX_OVERRUN: Duration = Duration::from_secs(30);

#[derive(Args)]
pub(crate) struct Playouts {
    #[command(flatten)]
    sheet: Sheet,
    /// How many games to play; --playouts means the same
    #[arg(long, value_name = "N", value_parser = options::count())]
    count: Option<u64>,
}

impl Playouts {
    pub(crate) fn run(&self, options: &Options) -> anyhow::Result<()> {
        let (settings, began) = (options.settings(), Instant::now());
        ensure!(
            self.count.and(settings.playouts).is_none(),
            "give --count or --playouts, not both"
        );
        let game = self.sheet.game(&settings, None)?;
        let (threads, roles) = (settings.threads.get() as u64, game.rules().roles());
        let mut machines = Vec::from_iter((0..threads).map(|_| game.machine()));
        let mut seeds = fastrand::Rng::with_seed(options.seed.unwrap_or(0));
        machines.iter_mut().for_each(|machine| machine.reset_playouts(seeds.u64(..)));
        let (setup_seconds, start) = (began.elapsed().as_secs_f64(), Instant::now());

        let count = self.count.or(settings.playouts);
        let time = settings.time.or(count.is_none().then_some(Duration::from_secs(1)));
        let (until, count) = (time.map(|time| start + time), count.unwrap_or(u64::MAX));
        let budget = game.budget().with_deadline(until.map(|until| until + MAX_OVERRUN));
        machines.iter_mut().for_each(|machine| machine.set_budget(budget.clone()));
        let mut totals = Totals::new(roles.len());
        thread::scope(|scope| {
            let runs = machines.iter_mut().zip(0..).map(|(machine, index)| {
                let share = count / threads + u64::from(index < count % threads);
                thread::Builder::new().spawn_scoped(scope, move || {
                    let state = machine.initial_state()?;
                    gdl::play_out(&mut **machine, &state, share, until)
                })
            });
            for run in Vec::from_iter(runs) {
                totals.add(&run?.join().expect("playouts do not panic")?);
            }
            anyhow::Ok(())
        })?;

        let (seconds, reasoner) = (start.elapsed().as_secs_f64(), machines[0].name());
        let (playouts, mean_goals) = (totals.playouts, totals.mean_goals());
        let (mean_moves, rate) = (totals.moves as f64 / playouts as f64, playouts as f64 / seconds);
        totals.warnings().iter().for_each(crate::warn);
        let row = json!({
            "playouts": playouts, "seconds": seconds, "setup_seconds": setup_seconds,
            "mean_goals": mean_goals, "mean_moves": mean_moves, "reasoner": reasoner, "roles": roles,
        });
        let goals = roles.iter().zip(&mean_goals).map(|(role, goal)| format!("{role} {goal:.2}"));
        let text = format!(
            "{playouts} playouts in {seconds:.2} s ({rate:.0} a second) on the {reasoner}, after \
             {setup_seconds:.2} s of set-up\nmean moves: {mean_moves:.2}\nmean goals: {}",
            Vec::from_iter(goals).join(", ")
        );
        options.print(row, text)
    }
}
