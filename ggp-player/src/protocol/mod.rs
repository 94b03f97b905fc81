//! The game manager's protocol, apart from HTTP: a message in, and a reply out.

mod refusal;
mod request;
mod seat;

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gdl::Budget;
use ggp_merge::Team;

use crate::player::Clock;
use crate::{Game, Player, Settings};
pub use refusal::Refusal;
use request::{Request, Start};
use seat::Seat;

/// A match whose manager has been silent for this long, and for ten of its turns, may be replaced.
const LEAST_SILENCE: Duration = Duration::from_secs(60);

/// The time to work out the goals for the log, before `STOP` is answered.
const SCORING_TIME: Duration = Duration::from_millis(200);

type Log = dyn Fn(&str) + Send + Sync;

/// Plays one match at a time for a game manager. Threads may share it, so `INFO` and `ABORT` are
/// answered during a search.
///
/// ```
/// use std::time::Instant;
///
/// let host = ggp_player::Host::new("alice", &Default::default());
/// let reply = host.answer("(info)", Instant::now());
/// assert_eq!(reply.unwrap(), "((name alice) (status available))");
/// ```
pub struct Host {
    name: String,
    settings: Settings,
    team: Box<dyn Fn() -> Team + Send + Sync>,
    log: Box<Log>,
    current: Mutex<Option<Arc<Match>>>,
}

struct Match {
    id: String,
    play_clock: Duration,
    stop: Arc<AtomicBool>,
    /// When its manager will be taken to have gone.
    expiry: Mutex<Instant>,
    seat: Mutex<Seat>,
}

impl Match {
    fn renew(&self, due: Instant) {
        *lock(&self.expiry) = due + LEAST_SILENCE.max(10 * self.play_clock);
    }
}

impl Host {
    /// What is not a letter, a digit or one of `._-` in `name` becomes `_`, so that it is one word.
    pub fn new(name: &str, settings: &Settings) -> Self {
        let name = name.replace(|one: char| !one.is_alphanumeric() && !"._-".contains(one), "_");
        let (team, log) = (Box::new(Team::new), Box::new(|_: &str| {}));
        Self { name, settings: settings.clone(), team, log, current: Mutex::default() }
    }

    /// Has `team` make each match's team, as [`Player::with_team`] takes it.
    #[must_use]
    pub fn with_team(self, team: impl Fn() -> Team + Send + Sync + 'static) -> Self {
        Self { team: Box::new(team), ..self }
    }

    /// Has `log` called with a line for each event.
    #[must_use]
    pub fn with_log(self, log: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { log: Box::new(log), ..self }
    }

    /// The reply to a message whose clock started at `received`. `START` and `PLAY` may take most
    /// of their clocks.
    pub fn answer(&self, message: &str, received: Instant) -> Result<String, Refusal> {
        let status = || if self.is_busy(received) { "busy" } else { "available" };
        let reply = Request::read(message).and_then(|request| match request {
            Request::Ping => Ok(status().into()),
            Request::Info => Ok(format!("((name {}) (status {}))", self.name, status())),
            Request::Preview => Ok(if self.is_busy(received) { "busy" } else { "ready" }.into()),
            Request::Start(start) => self.start(start, received).map(String::from),
            Request::Play { id, moves } => self.play(&id, moves, received),
            Request::Stop { id, moves } => {
                Ok(self.end(&id, Some(moves)).map_or("busy", |()| "done").into())
            }
            Request::Abort { id } => Ok(self.end(&id, None).map_or("busy", |()| "aborted").into()),
        });
        reply.inspect_err(|refusal| self.log(&format!("refused a request: {refusal}")))
    }

    pub(crate) fn log(&self, line: &str) {
        (self.log)(line);
    }

    fn is_busy(&self, now: Instant) -> bool {
        is_live(&lock(&self.current), now)
    }

    fn clock(&self, received: Instant, time: Duration) -> Clock {
        Clock { soon: received + (time - self.settings.lag.min(time / 2)), end: received + time }
    }

    fn start(&self, start: Start, received: Instant) -> Result<&'static str, Refusal> {
        let Start { id, role, rules, start_clock, play_clock } = start;
        if self.is_busy(received) {
            return Ok("busy");
        }
        let game = Game::new(rules.clone(), &self.settings);
        let player = Player::with_team(&game, &self.settings, (self.team)());
        let (stop, expiry) = (player.stop(), Mutex::new(received));
        let own = Arc::new(Match {
            id,
            play_clock,
            stop,
            expiry,
            seat: Mutex::new(Seat::new(game, player, role)),
        });
        own.renew(received + start_clock);
        let mut seat = lock(&own.seat);
        let replaced = match &mut *lock(&self.current) {
            current if is_live(current, received) => return Ok("busy"),
            current => current.replace(own.clone()),
        };
        replaced
            .into_iter()
            .for_each(|old| self.dismiss(old, "is given up, since its manager is silent"));
        self.log(&format!("match {} starts, with this player as {}", own.id, rules.roles()[role]));
        rules
            .warnings()
            .iter()
            .take(20)
            .for_each(|warning| self.log(&format!("warning: {warning}")));

        // An interpreter's tree is thrown away for the network, so grounding first gets the cores.
        let Clock { soon: deadline, .. } = self.clock(received, start_clock);
        let patience = Budget::default().with_deadline(received + (deadline - received) / 2);
        if let Err(error) = seat.game.wait(&patience.with_stop(own.stop.clone())) {
            lock(&self.current).take_if(|current| Arc::ptr_eq(current, &own));
            return Err(error.into());
        }
        // No move is due yet, so nothing is worth being late for.
        let clock = Clock { soon: deadline, end: deadline };
        let thought = seat
            .follow(Vec::new(), deadline)
            .and_then(|facts| Ok(seat.think(&facts, clock, |_, _| true, &self.log)?));
        match thought {
            Ok(decision) => self.log(&format!("ready to open with {decision}")),
            Err(error) => self.log(&format!("warning: no search before the first move: {error}")),
        }
        Ok("ready")
    }

    fn play(&self, id: &str, moves: Vec<String>, received: Instant) -> Result<String, Refusal> {
        let Some(own) = lock(&self.current).clone().filter(|own| own.id.eq_ignore_ascii_case(id))
        else {
            return Ok("busy".into());
        };
        own.renew(received + own.play_clock);
        let (mut seat, clock) = (lock(&own.seat), self.clock(received, own.play_clock));
        let facts = seat.follow(moves, clock.end)?;
        // While another role thinks, so may this one.
        let decision = seat.think(&facts, clock, |_, most| most > 1, &self.log)?;
        self.log(&format!("plays {decision}"));
        Ok(decision.choice)
    }

    /// `None` if it is not the match in progress.
    fn end(&self, id: &str, moves: Option<Vec<String>>) -> Option<()> {
        let own = lock(&self.current).take_if(|own| own.id.eq_ignore_ascii_case(id))?;
        let how = if moves.is_some() { "is over" } else { "is aborted" };
        if let (Some(moves), Ok(mut seat)) = (moves, own.seat.try_lock())
            && let Err(error) = seat.report(moves, Instant::now() + SCORING_TIME, &self.log)
        {
            self.log(&format!("warning: the goals are not known: {error}"));
        }
        self.dismiss(own, how);
        Some(())
    }

    fn dismiss(&self, own: Arc<Match>, how: &str) {
        own.stop.store(true, Relaxed);
        self.log(&format!("match {} {how}", own.id));
        // Large trees take a while to free. Without a thread, they are freed here.
        drop(std::thread::Builder::new().spawn(move || drop(own)));
    }
}

fn is_live(current: &Option<Arc<Match>>, now: Instant) -> bool {
    current.as_ref().is_some_and(|current| now < *lock(&current.expiry))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl fmt::Debug for Host {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Host").field("name", &self.name).finish_non_exhaustive()
    }
}
