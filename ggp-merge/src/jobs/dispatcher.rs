//! The coordinator's side of jobs: who gets the next, and when one counts as lost.

use std::collections::BTreeMap;
use std::string::ToString;
use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::vec::Vec;

use super::{Answer, Job, Mailbox};
use crate::{SearchError, Warning, WorkerId};

/// A job is lost after `GRACE + PATIENCE * its expected time`. TCP takes 200 ms to send a packet again.
const GRACE: Duration = Duration::from_millis(250);
const PATIENCE: u32 = 4;

/// The time that is allowed for a worker's first job, which may include setting up. On a clock it is
/// `time left / PATIENCE`, within `GRACE` and this, since a slow worker holds up whatever waits for its job.
const FIRST_JOB: Duration = Duration::from_secs(2);

/// The most jobs that are out for each of a worker's threads, and the most threads that it may claim.
const MAX_DEPTH: u32 = 64;
const MAX_THREADS: u64 = 1024;

/// Hands out jobs, and gives back each one's `Ticket` exactly once: with its answer, or as lost. An answer that
/// is repeated or late is dropped.
#[derive(Debug)]
pub struct Dispatcher<'a, Ticket> {
    mailbox: &'a Mailbox,
    workers: BTreeMap<WorkerId, Standing>,
    /// By their numbers.
    out: BTreeMap<u64, Sent<Ticket>>,
}

/// A job's ticket, when it comes back.
#[derive(Debug, PartialEq, Eq)]
pub enum Returned<Ticket> {
    /// Its answer has been read.
    Answered(Ticket),
    /// Its answer did not come in time, or could not be read.
    Lost(Ticket),
}

#[derive(Debug)]
struct Sent<Ticket> {
    worker: WorkerId,
    at: Instant,
    expires: Instant,
    ticket: Ticket,
}

#[derive(Debug, Default)]
struct Standing {
    threads: u32,
    out: u32,
    /// Running means of a job's time on the way there and back, and of the work on it.
    transit: Duration,
    work: Option<Duration>,
    has_answered: bool,
    /// A worker that has lost a job gets no more until it is heard from. One with a bad answer never does.
    is_silent: bool,
    is_refused: bool,
}

impl Standing {
    /// The jobs for each thread that keep it busy while others are on the way: `1 + ceil(transit / work)`.
    fn depth(&self) -> u32 {
        let on_the_way = self.work.map_or(0.0, |work| self.transit.div_duration_f32(work).ceil());
        1 + (on_the_way as u32).min(MAX_DEPTH - 1)
    }

    fn room(&self) -> u32 {
        let is_wanted = !self.is_silent && !self.is_refused;
        (u32::from(is_wanted) * self.threads * self.depth()).saturating_sub(self.out)
    }

    fn expected(&self) -> Option<Duration> {
        self.work.map(|work| self.transit + 2 * work)
    }
}

impl<'a, Ticket> Dispatcher<'a, Ticket> {
    pub(super) fn new(mailbox: &'a Mailbox) -> Self {
        Self { mailbox, workers: BTreeMap::new(), out: BTreeMap::new() }
    }

    /// The worker with the most room, among those that should answer within the time `left`.
    fn next_worker(&self, left: Duration) -> Option<WorkerId> {
        let in_time =
            self.workers.iter().filter(|(_, one)| one.expected().unwrap_or_default() < left);
        in_time
            .filter(|(_, one)| one.room() > 0)
            .max_by_key(|(_, one)| one.room())
            .map(|(&worker, _)| worker)
    }

    /// If a worker has room for a job that it should answer before the `deadline`, sends it what `make` gives.
    /// Says whether a job went out.
    pub fn send(
        &mut self,
        deadline: Option<Instant>,
        make: impl FnOnce() -> Option<(Vec<u8>, Ticket)>,
    ) -> bool {
        let left = deadline
            .map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
        let Some(worker) = self.next_worker(left) else { return false };
        let Some((bytes, ticket)) = make() else { return false };
        let (standing, at) = (self.workers.entry(worker).or_default(), Instant::now());
        let first = (left / PATIENCE).clamp(GRACE, FIRST_JOB);
        let expires =
            at + standing.expected().map_or(first, |expected| GRACE + PATIENCE * expected);
        let number = self.mailbox.sent.fetch_add(1, Relaxed) + 1;
        standing.out += 1;
        self.out.insert(number, Sent { worker, at, expires, ticket });
        self.mailbox.put_job(worker, Job { number, bytes });
        self.mailbox.wake_link();
        true
    }

    /// Waits up to `wait` for a worker's message, and returns the ticket of a job that has ended, if there is one.
    /// `read` gets the answer, which comes from outside. If it fails, that worker is left out with a warning.
    pub fn receive(
        &mut self,
        wait: Duration,
        read: impl FnOnce(&mut Ticket, &[u8]) -> Result<(), SearchError>,
    ) -> Option<Returned<Ticket>> {
        let now = Instant::now();
        let expired = self.out.extract_if(.., |_, sent| sent.expires < now).next();
        if let Some((_, Sent { worker, ticket, .. })) = expired {
            let standing = self.workers.entry(worker).or_default();
            (standing.out, standing.is_silent) = (standing.out - 1, true);
            return Some(Returned::Lost(ticket));
        }
        let waited =
            self.mailbox
                .has_answers
                .wait_timeout_while(self.mailbox.mail(), wait, |mail| mail.answers.is_empty());
        let Answer { worker, number, threads, held, work, bytes } =
            waited.unwrap_or_else(PoisonError::into_inner).0.answers.pop_front()?;

        let standing = self.workers.entry(worker).or_default();
        (standing.threads, standing.is_silent) = (threads.min(MAX_THREADS) as u32, false);
        // Even a late answer says how slow its worker is.
        let work = (number > 0).then_some(work.min(FIRST_JOB * 100))?;
        let mean = |old: Duration, new: Duration| (3 * old + new) / 4;
        standing.work = Some(standing.work.map_or(work, |old| mean(old, work)));
        let (_, Sent { at, mut ticket, .. }) =
            self.out.extract_if(number..=number, |_, sent| sent.worker == worker).next()?;
        let transit = at.elapsed().saturating_sub(held);
        standing.transit =
            if standing.has_answered { mean(standing.transit, transit) } else { transit };
        standing.out -= 1;
        if let Err(cause) = read(&mut ticket, &bytes) {
            standing.is_refused = true;
            self.mailbox.warner.warn(Warning::Search { worker, cause: cause.to_string() });
            return Some(Returned::Lost(ticket));
        }
        standing.has_answered = true;
        Some(Returned::Answered(ticket))
    }

    /// How many jobs are out.
    pub fn pending(&self) -> usize {
        self.out.len()
    }

    /// How many workers have answered a job.
    pub fn workers(&self) -> usize {
        self.workers.values().filter(|one| one.has_answered).count()
    }

    /// Ends, and gives back the tickets of the jobs that are still out.
    pub fn finish(self) -> Vec<Ticket> {
        let stayed =
            self.workers.iter().map(|(&worker, one)| (worker, !one.is_silent && !one.is_refused));
        self.mailbox.mail().stayed = stayed.collect();
        self.out.into_values().map(|sent| sent.ticket).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::warning::Warner;

    const WORKER: WorkerId = WorkerId(1);

    fn mailbox() -> Arc<Mailbox> {
        Mailbox::new(None, Warner::default())
    }

    /// Has `dispatcher` receive an answer to job `number`, from a `worker` that claims so many `threads`.
    fn answer(
        dispatcher: &mut Dispatcher<'_, ()>,
        worker: WorkerId,
        number: u64,
        threads: u64,
    ) -> Option<Returned<()>> {
        let (held, work, bytes) = Default::default();
        dispatcher.mailbox.put_answer(Answer { worker, number, threads, held, work, bytes });
        dispatcher.receive(Duration::ZERO, |(), _| Ok(()))
    }

    fn with_ready_worker(mailbox: &Mailbox, threads: u64) -> Dispatcher<'_, ()> {
        let mut dispatcher = mailbox.dispatcher();
        assert_eq!(answer(&mut dispatcher, WORKER, 0, threads), None);
        dispatcher
    }

    fn send(dispatcher: &mut Dispatcher<'_, ()>, left: Option<Duration>) -> bool {
        dispatcher.send(left.map(|left| Instant::now() + left), || Some((Vec::new(), ())))
    }

    #[test]
    fn a_first_job_gets_less_time_on_a_short_clock() {
        let allowed = |left| {
            let mailbox = mailbox();
            let mut dispatcher = with_ready_worker(&mailbox, 1);
            assert!(send(&mut dispatcher, left));
            dispatcher.out[&1].expires - dispatcher.out[&1].at
        };
        assert_eq!([None, Some(100 * FIRST_JOB)].map(allowed), [FIRST_JOB; 2]);
        assert!((GRACE..=FIRST_JOB * 3 / 4).contains(&allowed(Some(3 * FIRST_JOB))));
    }

    #[test]
    fn a_late_job_is_lost_once_and_its_worker_gets_no_more_until_it_is_heard_from() {
        let mailbox = mailbox();
        let mut dispatcher = with_ready_worker(&mailbox, 1);
        assert!(send(&mut dispatcher, None));
        dispatcher.out.values_mut().for_each(|sent| sent.expires -= 2 * FIRST_JOB);
        assert_eq!(dispatcher.receive(Duration::ZERO, |(), _| Ok(())), Some(Returned::Lost(())));
        assert!(!send(&mut dispatcher, None));
        assert_eq!(answer(&mut dispatcher, WORKER, 1, 1), None);
        assert!(send(&mut dispatcher, None));
    }

    #[test]
    fn an_answer_counts_only_for_its_own_job_even_under_a_second_dispatcher() {
        let mailbox = mailbox();
        assert!(send(&mut with_ready_worker(&mailbox, 1), None));
        let mut second = with_ready_worker(&mailbox, 1);
        assert!(send(&mut second, None));
        second.out.values_mut().for_each(|sent| sent.expires += 1000 * FIRST_JOB);
        assert_eq!(answer(&mut second, WORKER, 1, 1), None);
        assert_eq!(answer(&mut second, WorkerId(2), 2, 1), None);
        assert_eq!(answer(&mut second, WORKER, 2, 1), Some(Returned::Answered(())));
        assert_eq!(answer(&mut second, WORKER, 2, 1), None);
    }

    #[test]
    fn a_worker_that_claims_endless_threads_gets_a_limited_number_of_jobs() {
        let mailbox = mailbox();
        let mut dispatcher = with_ready_worker(&mailbox, u64::MAX);
        (0..2 * MAX_THREADS).for_each(|_| _ = send(&mut dispatcher, None));
        assert_eq!(dispatcher.pending() as u64, MAX_THREADS);
    }
}
