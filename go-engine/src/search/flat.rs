//! Flat Monte Carlo search: every legal move gets the same number of playouts.

use std::time::{Duration, Instant};

use go_core::{BackendError, Batch, Job, Totals};

use crate::evaluate::{Failover, playouts};
use crate::search::{Request, RootView, SearchResult};
use crate::{Analysis, Candidate, EngineError, Settings};

/// A timed round is sized to fill this share of the time left, in case the machine slows down.
const ROUND_SHARE: f64 = 0.5;

/// A timed round has at most `MAX_GROWTH * playouts so far`, since the pace of a few playouts may mislead.
const MAX_GROWTH: u64 = 8;

/// With a monitor, a round takes at most this long, so that it sees the root often enough.
const MONITOR_INTERVAL: Duration = Duration::from_millis(50);

/// Plays out every legal move and the pass, and returns them best first.
pub(crate) fn search(
    backend: &mut Failover,
    settings: &Settings,
    request: &Request<'_>,
) -> Result<SearchResult, EngineError> {
    let Request { game, color, time, .. } = *request;
    let started = Instant::now();
    let job_for = |play| Some((play, Job::new(game.after(color, play).ok()?, 0)));
    let (moves, mut jobs): (Vec<_>, Vec<_>) =
        request.moves().into_iter().filter_map(job_for).unzip();
    let mut totals = vec![Totals::default(); jobs.len()];

    let limit = request.playout_limit(settings, jobs.len()).min(Batch::MAX_PLAYOUTS);
    let (wanted, mut done) = ((limit / jobs.len() as u64).max(1), 0);
    // When the backend in use began, and what had been done by then.
    let (mut since, mut done_before) = (started, 0);
    let candidates = |totals: &[Totals]| -> Vec<_> {
        let komi = request.area_komi();
        moves
            .iter()
            .zip(totals)
            .map(|(&play, &totals)| Candidate::played_out(play, totals, komi))
            .collect()
    };
    let should_continue = |totals: &[Totals]| {
        request.should_continue(&RootView {
            sharing: None,
            candidates: &|| candidates(totals),
            analysis: &|| Analysis::so_far(request, candidates(totals), &|_| Vec::new()),
        })
    };
    while done < wanted && (done == 0 || should_continue(&totals)) {
        let time_left = time.map(|time| time.saturating_sub(started.elapsed()));
        let affordable =
            time_left.map(|left| timed_round(done - done_before, since.elapsed(), left));
        let until_monitor = request
            .monitor
            .map(|_| timed_round(done - done_before, since.elapsed(), MONITOR_INTERVAL).max(1));
        let round = affordable.into_iter().chain(until_monitor).fold(wanted - done, u64::min);
        if round == 0 {
            break;
        }
        jobs.iter_mut().for_each(|job| job.count = round);
        let batch = playouts::batch(&jobs, request, settings, done * jobs.len() as u64)?;
        let mut added = vec![Totals::default(); jobs.len()];
        match backend.current.run(&batch, &mut added) {
            Ok(()) => {
                BackendError::check_results(&batch, &added, &[])?;
                totals.iter_mut().zip(added).for_each(|(sum, part)| *sum += part);
                done += round;
            }
            // A round that was sized for a GPU would overrun on the spare, so its pace is found anew.
            Err(error) => {
                backend.recover(error)?;
                (since, done_before) = (Instant::now(), done);
            }
        }
    }

    Ok(SearchResult::of_playouts(candidates(&totals), color, 0))
}

/// The playouts for each candidate in the next round, when `done` of them have taken `elapsed`.
fn timed_round(done: u64, elapsed: Duration, time_left: Duration) -> u64 {
    if done == 0 {
        return 1;
    }
    let affordable = done as f64 * time_left.div_duration_f64(elapsed);
    ((ROUND_SHARE * affordable) as u64).min(MAX_GROWTH * done)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn timed_rounds_start_small_and_stop_in_time() {
        let millis = Duration::from_millis;
        assert_eq!(timed_round(0, millis(9), millis(0)), 1);
        assert_eq!(timed_round(1, millis(0), millis(1000)), MAX_GROWTH);
        assert_eq!(timed_round(100, millis(500), millis(500)), 50);
        assert_eq!(timed_round(100, millis(999), millis(1)), 0);
        assert_eq!(timed_round(100, millis(2000), millis(0)), 0);
    }
}
