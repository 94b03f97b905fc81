//! The game manager's protocol, apart from HTTP: a message in, and a reply out.

mod match_state;
mod refusal;
mod request;

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gdl::Budget;
use ggp_merge::Team;

use crate::player::Deadlines;
use crate::{Game, Player, Settings};
use match_state::MatchState;
pub use refusal::Refusal;
use request::{Request, Start};

/// A match may be replaced once its manager has been silent for
/// `max(MIN_SILENCE, 10 * play clock)`.
const MIN_SILENCE: Duration = Duration::from_secs(60);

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
    match_state: Mutex<MatchState>,
}

impl Match {
    fn renew(&self, due: Instant) {
        *lock(&self.expiry) = due + MIN_SILENCE.max(10 * self.play_clock);
    }
}

impl Host {
    /// A host that answers `INFO` with `name`. Anything in `name` but letters, digits and `._-`
    /// becomes `_`, so that it is one word.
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
            Request::GdlII { id } => {
                // Its manager will send nothing that can be followed, so the match must not stay.
                self.end(&id, None);
                Err(Refusal::new(
                    "the request is in GDL-II, and games with hidden information are not supported",
                ))
            }
        });
        reply.inspect_err(|refusal| self.log(&format!("refused a request: {refusal}")))
    }

    pub(crate) fn log(&self, line: &str) {
        (self.log)(line);
    }

    fn is_busy(&self, now: Instant) -> bool {
        is_live(&lock(&self.current), now)
    }

    fn clock(&self, received: Instant, time: Duration) -> Deadlines {
        Deadlines {
            soft: received + (time - self.settings.lag.min(time / 2)),
            hard: received + time,
        }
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
            match_state: Mutex::new(MatchState::new(game, player, role)),
        });
        own.renew(received + start_clock);
        let mut match_state = lock(&own.match_state);
        let replaced = match &mut *lock(&self.current) {
            current if is_live(current, received) => return Ok("busy"),
            current => current.replace(own.clone()),
        };
        replaced
            .into_iter()
            .for_each(|old| self.close_match(old, "is given up, since its manager is silent"));
        self.log(&format!("match {} starts, with this player as {}", own.id, rules.roles()[role]));
        rules
            .warnings()
            .iter()
            .take(20)
            .for_each(|warning| self.log(&format!("warning: {warning}")));

        // The interpreter's tree is discarded when the network is ready, so grounding gets the
        // first half of the clock to itself.
        let Deadlines { soft: deadline, .. } = self.clock(received, start_clock);
        let grounding_wait = Budget::default().with_deadline(received + (deadline - received) / 2);
        if let Err(error) = match_state.game.wait(&grounding_wait.with_stop(own.stop.clone())) {
            lock(&self.current).take_if(|current| Arc::ptr_eq(current, &own));
            return Err(error.into());
        }
        // No move is due yet, so even finding the legal moves must not overrun the soft deadline.
        let clock = Deadlines { soft: deadline, hard: deadline };
        let opening = match_state.follow(Vec::new(), deadline).and_then(|facts| {
            Ok(match_state.choose_move(&facts, clock, |_, _| true, &self.log)?)
        });
        match opening {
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
        let (mut match_state, clock) =
            (lock(&own.match_state), self.clock(received, own.play_clock));
        let facts = match_state.follow(moves, clock.hard)?;
        // Ponder: search whenever any role has a choice, even if this one's move is forced.
        let decision = match_state.choose_move(&facts, clock, |_, most| most > 1, &self.log)?;
        self.log(&format!("plays {decision}"));
        Ok(decision.choice)
    }

    /// Ends the match `id`, or returns `None` if that is not the match in progress.
    fn end(&self, id: &str, moves: Option<Vec<String>>) -> Option<()> {
        let own = lock(&self.current).take_if(|own| own.id.eq_ignore_ascii_case(id))?;
        let how = if moves.is_some() { "is over" } else { "is aborted" };
        if let (Some(moves), Ok(mut match_state)) = (moves, own.match_state.try_lock())
            && let Err(error) = match_state.report(moves, Instant::now() + SCORING_TIME, &self.log)
        {
            self.log(&format!("warning: the goals are not known: {error}"));
        }
        self.close_match(own, how);
        Some(())
    }

    fn close_match(&self, own: Arc<Match>, how: &str) {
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
