//! A whole player for a game of stones: take one to three, and whoever takes the last one wins.

use ggp_merge::{Child, Key, Progress, Rule, Task, Team};
use std::error::Error;
use std::time::Duration;

const TIME: Duration = Duration::from_millis(100);

/// For each move: the stones that it takes, its playouts, and its wins.
type Tally = Vec<(u64, u64, u64)>;

/// Flat Monte Carlo search, for as long as `go_on` says.
fn think(stones: u8, mut seed: u64, go_on: impl Fn(&Tally) -> bool) -> Tally {
    let mut tally: Tally = (1..=stones.min(3)).map(|take| (take.into(), 0, 0)).collect();
    while go_on(&tally) {
        for (take, playouts, wins) in &mut tally {
            let (mut left, mut is_ours) = (u64::from(stones) - *take, true);
            while left > 0 {
                seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
                left -= if left <= 3 { left } else { 1 + (seed >> 33) % 3 };
                is_ours = !is_ours;
            }
            (*playouts, *wins) = (*playouts + 1, *wins + u64::from(is_ours));
        }
    }
    tally
}

fn main() -> Result<(), Box<dyn Error + Send + Sync>> {
    let mut search = |task: &Task, progress: &Progress| {
        let children = |tally: &Tally| tally.iter().copied().map(Child::from).collect();
        Ok(children(&think(task.position[0], task.seed, |all| progress.go_on(|| children(all)))))
    };
    let mut team = Team::new().with_helpers([search; 3]);
    let mut stones = 7;
    while stones > 0 {
        let (task, legal) = (Task::new([stones]).with_time(TIME), (1..=3).map(Key));
        let take = team.search(&mut search, &task, legal)?.decide(Rule::Mean).ok_or("no move")?.0;
        println!("take {take} of {stones}");
        stones -= take as u8;
    }
    Ok(())
}
