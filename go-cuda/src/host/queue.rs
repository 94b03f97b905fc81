//! The queue in front of a device, which serves playouts and networks alike.
//!
//! It has a few *slots*, each of which runs one launch at a time. A thread that finds a slot idle launches its
//! request at once. Otherwise it waits, and the next slot to come free takes it together with the others that
//! wait. So launches grow with the load, and no timer is needed. The oldest request's own thread makes the
//! launch, so the queue has no thread of its own.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The launches in flight. Each has two streams, and by default a driver has eight channels for them.
pub const SLOTS: usize = 4;

/// Why a launch failed.
pub type Failure = &'static str;

const PANICKED: Failure = "another thread panicked while it used the device";

/// The memory and the streams of one launch.
pub trait Slot {
    /// Some work, with room for its results.
    type Request;

    /// Whether `next` may share a launch with `others`, of which there is at least one.
    fn can_join(others: &[Self::Request], next: &Self::Request) -> bool;

    /// Runs the requests as one launch, and waits for their results.
    fn serve(&mut self, requests: &mut [Self::Request]) -> Result<(), Failure>;
}

pub struct Queue<S: Slot>(Mutex<State<S>>);

struct State<S: Slot> {
    /// Requests wait only while there is none.
    idle: Vec<S>,
    waiting: VecDeque<(S::Request, SyncSender<Message<S>>)>,
}

/// The one message that a waiting thread gets.
enum Message<S: Slot> {
    Served(Result<S::Request, Failure>),
    /// Launch these requests. The first is the thread's own, and the senders are for the others.
    Launch(S, Vec<S::Request>, Vec<SyncSender<Self>>),
}

impl<S: Slot> Queue<S> {
    pub fn new(slots: Vec<S>) -> Self {
        assert!(!slots.is_empty());
        Self(Mutex::new(State { idle: slots, waiting: VecDeque::new() }))
    }

    /// Waits until `request` has been served, and gives it back. A failed launch fails all of its requests.
    pub fn run(&self, request: S::Request) -> Result<S::Request, Failure> {
        let (slot, mut requests, others) = match self.enter(request).recv().map_err(|_| PANICKED)? {
            Message::Served(outcome) => return outcome,
            Message::Launch(slot, requests, others) => (slot, requests, others),
        };
        let mut held = Held { queue: self, slot: Some(slot) };
        let outcome = held.slot.as_mut().map_or(Ok(()), |slot| slot.serve(&mut requests));
        drop(held);
        for (request, sender) in requests.drain(1..).zip(others) {
            // Its thread waits for this message, so it arrives.
            let _ = sender.send(Message::Served(outcome.map(|()| request)));
        }
        outcome.map(|()| requests.swap_remove(0))
    }

    fn enter(&self, request: S::Request) -> Receiver<Message<S>> {
        let ((sender, receiver), mut state) = (sync_channel(1), self.lock());
        state.waiting.push_back((request, sender));
        if let Some(slot) = state.idle.pop() {
            state.hand_on(slot);
        }
        receiver
    }

    fn lock(&self) -> MutexGuard<'_, State<S>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<S: Slot> State<S> {
    /// Gives a free slot to the oldest request's thread, with as many of the next requests as can join it.
    fn hand_on(&mut self, slot: S) {
        let Some((first, leader)) = self.waiting.pop_front() else { return self.idle.push(slot) };
        let (mut requests, mut others) = (vec![first], Vec::new());
        while self.waiting.front().is_some_and(|(next, _)| S::can_join(&requests, next))
            && let Some((next, sender)) = self.waiting.pop_front()
        {
            requests.push(next);
            others.push(sender);
        }
        let _ = leader.send(Message::Launch(slot, requests, others));
    }
}

/// Hands its slot on even after a panic, which would otherwise leave threads waiting for ever.
struct Held<'a, S: Slot> {
    queue: &'a Queue<S>,
    slot: Option<S>,
}

impl<S: Slot> Drop for Held<'_, S> {
    fn drop(&mut self) {
        if let Some(slot) = self.slot.take() {
            self.queue.lock().hand_on(slot);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    /// Counts how often each request is served, and notes each launch.
    struct Gate<'a> {
        launches: &'a Mutex<Vec<Vec<u32>>>,
        open: Receiver<Result<(), Failure>>,
    }

    impl Slot for Gate<'_> {
        type Request = (u32, u32);

        fn can_join(others: &[(u32, u32)], _: &(u32, u32)) -> bool {
            others.len() < 3
        }

        fn serve(&mut self, requests: &mut [(u32, u32)]) -> Result<(), Failure> {
            self.launches.lock().unwrap().push(requests.iter().map(|request| request.0).collect());
            requests.iter_mut().for_each(|request| request.1 += 1);
            self.open.recv().unwrap().inspect_err(|&why| assert_ne!(why, "panic"))
        }
    }

    #[test]
    fn requests_that_wait_share_a_launch_and_its_failure_or_panic() {
        let (launches, (gate, open)) = (Mutex::default(), sync_channel(4));
        let queue = &Queue::new(vec![Gate { launches: &launches, open }]);
        let outcomes = thread::scope(|scope| {
            let threads = Vec::from_iter((0..9).map(|number| {
                let thread = scope.spawn(move || queue.run((number, 0)));
                while !queue.lock().idle.is_empty() || queue.lock().waiting.len() < number as usize
                {
                    thread::yield_now();
                }
                thread
            }));
            [Ok(()), Err("fault"), Err("panic"), Ok(())]
                .iter()
                .for_each(|&one| gate.send(one).unwrap());
            Vec::from_iter(threads.into_iter().map(|thread| thread.join().unwrap_or(Err("panic"))))
        });
        assert_eq!(*launches.lock().unwrap(), [&[0][..], &[1, 2, 3], &[4, 5, 6], &[7, 8]]);
        let (fault, lost) = (Err("fault"), Err(PANICKED));
        let expected =
            [Ok((0, 1)), fault, fault, fault, Err("panic"), lost, lost, Ok((7, 1)), Ok((8, 1))];
        assert_eq!(outcomes, expected);
    }
}
