//! Which workers have taken part in a coordinator's tasks, and which of them have left.

use std::collections::BTreeSet;

use super::store::Membership;
use crate::warning::Warner;
use crate::{Warning, WorkerId};

#[derive(Default)]
pub(super) struct Roster {
    present: BTreeSet<WorkerId>,
    departed: BTreeSet<WorkerId>,
}

/// What the workers did in one task.
#[derive(Default)]
pub(super) struct Attendance {
    /// Those that sent a snapshot, or asked for jobs.
    pub(super) began: BTreeSet<WorkerId>,
    /// Those whose snapshot was final, or who were still answering jobs at the end.
    pub(super) finished: BTreeSet<WorkerId>,
}

impl Roster {
    /// After the server has failed, workers need a moment to come back, and are not missed meanwhile.
    pub(super) fn forget_present(&mut self) {
        self.present.clear();
    }

    /// Warns about the workers that have left. One that is only late, or busy with another match, has not.
    /// `at_start` is from when the task was first posted, and `alive` has the latest heartbeats.
    pub(super) fn update(
        &mut self,
        at_start: &Membership,
        alive: &BTreeSet<WorkerId>,
        Attendance { began, finished }: &Attendance,
        warner: &Warner,
    ) {
        // A killed worker stops listening at once, while its last heartbeat still counts. The server says how many
        // listen but not who, so they can be named only if all the others have begun.
        let (absent, killed) =
            (&at_start.alive - began, at_start.alive.len().saturating_sub(at_start.listeners));
        let has_left = |worker: &WorkerId| {
            let was_killed = absent.len() <= killed && absent.contains(worker);
            was_killed || !finished.contains(worker) && !alive.contains(worker)
        };
        let left = BTreeSet::from_iter(self.present.extract_if(.., has_left));
        // A newcomer may have joined since the heartbeats were read, so it is checked from the next task on.
        for &worker in began.difference(&left) {
            if self.departed.remove(&worker) {
                warner.mark_recovered(Some(worker));
            }
            self.present.insert(worker);
        }
        left.iter().for_each(|&worker| warner.warn(Warning::Left(worker)));
        self.departed.extend(left);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::vec::Vec;

    use super::*;

    /// The workers with a heartbeat, how many listen, who began, and who finished.
    type Observed<'a> = (&'a [u64], usize, &'a [u64], &'a [u64]);

    /// Who is named after each of the `tasks`.
    fn named<const N: usize>(tasks: [Observed<'_>; N]) -> [Vec<u64>; N] {
        let (mut roster, warner, (sender, warnings)) =
            (Roster::default(), Warner::default(), mpsc::channel());
        warner.send_to(move |warning| match warning {
            Warning::Left(worker) => sender.send(worker.0).unwrap(),
            _ => panic!("{warning}"),
        });
        let set = |ids: &[u64]| ids.iter().copied().map(WorkerId).collect();
        tasks.map(|(alive, listeners, began, finished)| {
            let attendance = Attendance { began: set(began), finished: set(finished) };
            let at_start = Membership { alive: set(alive), listeners };
            roster.update(&at_start, &at_start.alive, &attendance, &warner);
            warnings.try_iter().collect()
        })
    }

    #[test]
    fn a_killed_worker_is_named_at_once_unless_another_is_busy() {
        let both: &[u64] = &[1, 2];
        let (start, later): (Observed<'_>, Observed<'_>) =
            ((both, 2, both, both), (&[1], 1, &[], &[]));
        assert_eq!(named([start, (both, 1, &[1], &[]), later]), [&[][..], &[2], &[]]);
        assert_eq!(named([start, (both, 1, &[], &[]), later]), [&[][..], &[], &[2]]);
    }

    #[test]
    fn a_worker_that_joins_in_mid_search_is_missed_only_if_it_then_stays_away() {
        let joins: Observed<'_> = (&[], 0, &[1], &[]);
        assert_eq!(named([joins, (&[1], 1, &[], &[])]), [[]; 2]);
        assert_eq!(named([joins, (&[], 0, &[], &[])]), [&[][..], &[1]]);
    }

    #[test]
    fn a_worker_that_freezes_in_mid_search_is_named_once() {
        let tasks: [Observed<'_>; 3] =
            [(&[1], 1, &[1], &[1]), (&[], 1, &[1], &[]), (&[], 1, &[], &[])];
        assert_eq!(named(tasks), [&[][..], &[1], &[]]);
    }

    #[test]
    fn a_worker_that_is_busy_elsewhere_has_not_left() {
        assert_eq!(named([(&[1], 1, &[1], &[1]), (&[1], 1, &[], &[])]), [[]; 2]);
    }

    #[test]
    fn a_worker_that_never_finishes_is_named_each_time_that_it_leaves() {
        let (late, frozen): (Observed<'_>, Observed<'_>) =
            ((&[1], 1, &[1], &[]), (&[], 1, &[], &[]));
        assert_eq!(named([late, frozen, frozen, late, frozen]), [&[][..], &[1], &[], &[], &[1]]);
    }
}
