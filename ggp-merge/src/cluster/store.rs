//! The keys on the server, and the commands that use them.
//!
//! | Key, after `ggp-merge:GAME:GROUP:` | Type | Holds |
//! | --- | --- | --- |
//! | `open` | set | The stamps of the tasks that are open |
//! | `task:STAMP` | string | A task, which its coordinator renews while it is open |
//! | `level:STAMP` | hash | Each worker's newest snapshot, under its id |
//! | `top:STAMP` | hash | Each process's newest share. The coordinator makes it if the task is shared |
//! | `jobs:STAMP:WORKER`, `answers:STAMP` | lists | A task's jobs for one worker, and all their answers |
//! | `workers` | sorted set | Each worker's id, by its last heartbeat, on the server's clock |
//! | `polling` | sorted set | The same for the workers that may not hear the bell |
//! | `clock` | string | Nothing. It lasts for one transaction, which reads the server's clock |
//! | `bell` | channel | Nothing. It only wakes workers, who then read `open` |
//!
//! Every key is written with its expiry in one transaction, so none outlives its writer for long.
//! On Redis Cluster, `GAME:GROUP` is in braces, which puts all the keys on one node.

use std::collections::BTreeSet;
use std::format;
use std::string::{String, ToString};
use std::time::{Duration, Instant};
use std::vec::Vec;

use redis::{Connection, Pipeline, RedisResult, cmd, pipe};

use super::Cluster;
use super::connection::Located;
use crate::{Snapshot, Stamp, Task, WorkerId};

/// How long a key lasts after its last write, in milliseconds.
const TTL_MS: u64 = 5000;

/// A worker or a coordinator with no heartbeat for this many milliseconds counts as gone.
const HEARTBEAT_TIMEOUT_MS: u64 = 1200;

/// The server's clock is read again after this long.
const CLOCK_INTERVAL: Duration = Duration::from_secs(10);

/// About the most shares that are read at once. With more workers, each reading goes on where the last ended.
const SHARES_AT_ONCE: usize = 16;

/// The field that marks a task as shared.
const IS_SHARED: &str = "shared";

/// A task, as a worker finds it.
pub(super) struct PostedTask {
    pub(super) bytes: Vec<u8>,
    /// How long ago they were written.
    pub(super) age: Duration,
    pub(super) is_shared: bool,
}

/// The fields of a hash, by the workers that they belong to.
type Fields = Vec<(WorkerId, Vec<u8>)>;

/// The workers, as a coordinator last saw them.
#[derive(Clone)]
pub(super) struct Membership {
    /// The workers with a recent heartbeat.
    pub(super) alive: BTreeSet<WorkerId>,
    /// How many workers are waiting for tasks. With a bell, it drops as soon as one is killed.
    pub(super) listeners: usize,
}

/// A connection. After any error it must be dropped: one that has timed out may hand its late
/// reply to the next command.
pub(super) struct Store {
    connection: Connection,
    prefix: String,
    node: Option<String>,
    /// What the server's clock last said, in milliseconds, and when.
    clock: (u64, Instant),
    /// Whether a coordinator may ring the bell, and whether a worker may not hear it.
    may_ring: bool,
    pub(super) is_polling: bool,
}

impl Store {
    pub(super) fn open(cluster: &Cluster) -> RedisResult<Self> {
        let (Located { connection, prefix, node }, clock) =
            (cluster.locate()?, (0, Instant::now()));
        let mut store =
            Self { connection, prefix, node, clock, may_ring: false, is_polling: false };
        store.ping().map(|()| store)
    }

    /// Finds out whether this user has the channel. If not, `PUBLISH` would take a whole transaction with it.
    pub(super) fn with_bell(mut self) -> RedisResult<Self> {
        match cmd("PUBLISH").arg(self.bell()).arg("").exec(&mut self.connection) {
            Err(error) if error.code().is_none() => Err(error),
            outcome => Ok(Self { may_ring: outcome.is_ok(), ..self }),
        }
    }

    pub(super) fn bell(&self) -> String {
        self.shared("bell")
    }

    /// The node of a Redis Cluster that it is connected to, unless that is the URL's.
    pub(super) fn node(&self) -> Option<&str> {
        self.node.as_deref()
    }

    fn shared(&self, name: &str) -> String {
        format!("{}:{name}", self.prefix)
    }

    fn key(&self, kind: &str, stamp: Stamp) -> String {
        format!("{}:{kind}:{:016x}", self.prefix, stamp.0)
    }

    fn jobs_key(&self, stamp: Stamp, worker: WorkerId) -> String {
        format!("{}:{worker}", self.key("jobs", stamp))
    }

    /// The server's time in milliseconds. Workers' own clocks may differ by any amount.
    fn now(&mut self) -> RedisResult<u64> {
        if self.clock.1.elapsed() > CLOCK_INTERVAL {
            self.ping()?;
        }
        Ok(self.clock.0.saturating_add(self.clock.1.elapsed().as_millis() as u64))
    }

    /// Keeps an idle connection open, finds out if it has broken, and reads the server's clock. Many users may
    /// not call `TIME`, so it asks how long a key has until a date far away.
    pub(super) fn ping(&mut self) -> RedisResult<()> {
        const FAR_AWAY: u64 = 1 << 50;
        let (mut commands, key) = (transaction(), self.shared("clock"));
        commands.cmd("SET").arg(&key).arg("").ignore();
        commands.cmd("PEXPIREAT").arg(&key).arg(FAR_AWAY).ignore();
        commands.cmd("PTTL").arg(&key).cmd("DEL").arg(&key).ignore();
        let (left,): (u64,) = commands.query(&mut self.connection)?;
        self.clock = (FAR_AWAY.saturating_sub(left), Instant::now());
        Ok(())
    }

    /// A transaction which records a heartbeat of `worker`.
    fn heartbeat(&mut self, worker: WorkerId) -> RedisResult<Pipeline> {
        let (mut commands, now) = (transaction(), self.now()?);
        for name in ["workers"].into_iter().chain(self.is_polling.then_some("polling")) {
            let key = self.shared(name);
            renew(commands.cmd("ZADD").arg(&key).arg(now).arg(worker.to_string()), &key);
        }
        Ok(commands)
    }

    /// Opens or renews a task, and reads its [level](Self::level) in the same round trip.
    pub(super) fn post(
        &mut self,
        stamp: Stamp,
        task: &Task,
        is_shared: bool,
    ) -> RedisResult<(Membership, Fields)> {
        let (mut commands, open, top) =
            (transaction(), self.shared("open"), self.key("top", stamp));
        commands
            .cmd("SET")
            .arg(self.key("task", stamp))
            .arg(task.to_bytes())
            .arg("PX")
            .arg(TTL_MS)
            .ignore();
        renew(commands.cmd("SADD").arg(&open).arg(format!("{:016x}", stamp.0)), &open);
        commands.cmd("PEXPIRE").arg(self.key("level", stamp)).arg(TTL_MS).ignore();
        if is_shared {
            renew(commands.cmd("HSET").arg(&top).arg(IS_SHARED).arg(""), &top);
        }
        let oldest = self.now()?.saturating_sub(HEARTBEAT_TIMEOUT_MS);
        for key in ["workers", "polling"].map(|name| self.shared(name)) {
            commands.cmd("ZREMRANGEBYSCORE").arg(&key).arg("-inf").arg(oldest).ignore();
            commands.cmd("ZRANGE").arg(&key).arg(0).arg(-1);
        }
        commands.cmd("HGETALL").arg(self.key("level", stamp));
        type Ids = Vec<Vec<u8>>;
        let (alive, level, listeners) = if self.may_ring {
            commands.cmd("PUBLISH").arg(self.bell()).arg("");
            let (alive, polling, level, subscribed): (Ids, Ids, _, usize) =
                commands.query(&mut self.connection)?;
            (alive, level, Some(subscribed.saturating_add(polling.len())))
        } else {
            let (alive, _, level): (Ids, Ids, _) = commands.query(&mut self.connection)?;
            (alive, level, None)
        };
        let alive = BTreeSet::from_iter(alive.iter().filter_map(|id| from_hex(id)).map(WorkerId));
        Ok((Membership { listeners: listeners.unwrap_or(alive.len()), alive }, by_worker(level)))
    }

    pub(super) fn close(&mut self, stamp: Stamp) -> RedisResult<()> {
        let mut commands = pipe();
        commands
            .cmd("DEL")
            .arg(&["task", "level", "top", "answers"].map(|kind| self.key(kind, stamp)));
        commands.cmd("SREM").arg(self.shared("open")).arg(format!("{:016x}", stamp.0));
        commands.exec(&mut self.connection)
    }

    /// The bytes of each worker's snapshot.
    pub(super) fn level(&mut self, stamp: Stamp) -> RedisResult<Fields> {
        cmd("HGETALL").arg(self.key("level", stamp)).query(&mut self.connection).map(by_worker)
    }

    /// Stores `worker`'s share, and reads some or all of everyone's from `cursor` on.
    pub(super) fn swap_shares(
        &mut self,
        stamp: Stamp,
        worker: WorkerId,
        share: &[u8],
        cursor: &mut u64,
    ) -> RedisResult<Fields> {
        let (mut commands, top) = (transaction(), self.key("top", stamp));
        renew(commands.cmd("HSET").arg(&top).arg(worker.to_string()).arg(share), &top);
        commands.cmd("HSCAN").arg(&top).arg(*cursor).arg("COUNT").arg(SHARES_AT_ONCE);
        let ((next, mut fields),): ((u64, Vec<(Vec<u8>, _)>),) =
            commands.query(&mut self.connection)?;
        *cursor = next;
        fields.retain(|(field, _)| field != IS_SHARED.as_bytes());
        Ok(by_worker(fields))
    }

    /// Sends each worker its jobs, and takes all the answers.
    pub(super) fn swap_jobs(
        &mut self,
        stamp: Stamp,
        jobs: impl Iterator<Item = (WorkerId, Vec<Vec<u8>>)>,
    ) -> RedisResult<Vec<Vec<u8>>> {
        let mut commands = transaction();
        jobs.for_each(|(worker, jobs)| push(&mut commands, &self.jobs_key(stamp, worker), &jobs));
        take_all(&mut commands, &self.key("answers", stamp));
        commands.query(&mut self.connection).map(|(answers,)| answers)
    }

    /// Sends `worker`'s answers and takes its jobs. Also returns whether the task is still open.
    pub(super) fn swap_answers(
        &mut self,
        stamp: Stamp,
        worker: WorkerId,
        answers: &[Vec<u8>],
    ) -> RedisResult<(Vec<Vec<u8>>, bool)> {
        let mut commands = self.heartbeat(worker)?;
        push(&mut commands, &self.key("answers", stamp), answers);
        take_all(&mut commands, &self.jobs_key(stamp, worker));
        let (jobs, left) =
            commands.cmd("PTTL").arg(self.key("task", stamp)).query(&mut self.connection)?;
        Ok((jobs, age_if_renewed(left).is_some()))
    }

    pub(super) fn open_stamps(&mut self, worker: WorkerId) -> RedisResult<Vec<Stamp>> {
        let mut commands = self.heartbeat(worker)?;
        commands.cmd("SMEMBERS").arg(self.shared("open"));
        let (members,): (Vec<Vec<u8>>,) = commands.query(&mut self.connection)?;
        Ok(members.iter().filter_map(|member| from_hex(member)).map(Stamp).collect())
    }

    /// `None` if its coordinator has gone.
    pub(super) fn task(&mut self, stamp: Stamp) -> RedisResult<Option<PostedTask>> {
        let (mut commands, key) = (transaction(), self.key("task", stamp));
        commands
            .cmd("GET")
            .arg(&key)
            .cmd("PTTL")
            .arg(&key)
            .cmd("EXISTS")
            .arg(self.key("top", stamp));
        let (bytes, left, is_shared): (Option<Vec<u8>>, i64, bool) =
            commands.query(&mut self.connection)?;
        let task = bytes.zip(age_if_renewed(left)).map(|(bytes, age)| PostedTask {
            bytes,
            age,
            is_shared,
        });
        if task.is_none() {
            // If the coordinator was only slow, its next renewal adds the stamp again.
            cmd("SREM")
                .arg(self.shared("open"))
                .arg(format!("{:016x}", stamp.0))
                .exec(&mut self.connection)?;
        }
        Ok(task)
    }

    /// Returns whether the task is still open.
    pub(super) fn publish(&mut self, snapshot: &Snapshot) -> RedisResult<bool> {
        let (level, mut commands) =
            (self.key("level", snapshot.stamp), self.heartbeat(snapshot.worker)?);
        renew(
            commands
                .cmd("HSET")
                .arg(&level)
                .arg(snapshot.worker.to_string())
                .arg(snapshot.to_bytes()),
            &level,
        );
        let (left,) = commands
            .cmd("PTTL")
            .arg(self.key("task", snapshot.stamp))
            .query(&mut self.connection)?;
        Ok(age_if_renewed(left).is_some())
    }
}

fn transaction() -> Pipeline {
    let mut commands = pipe();
    commands.atomic();
    commands
}

/// Follows a command that writes `key`: drops its reply, and sets the key's expiry.
fn renew(commands: &mut Pipeline, key: &str) {
    commands.ignore().cmd("PEXPIRE").arg(key).arg(TTL_MS).ignore();
}

fn push(commands: &mut Pipeline, key: &str, items: &[Vec<u8>]) {
    if !items.is_empty() {
        renew(commands.cmd("RPUSH").arg(key).arg(items), key);
    }
}

fn take_all(commands: &mut Pipeline, key: &str) {
    commands.cmd("LRANGE").arg(key).arg(0).arg(-1).cmd("DEL").arg(key).ignore();
}

/// A field that is not a valid id is hashed to make one.
fn by_worker(fields: Vec<(Vec<u8>, Vec<u8>)>) -> Fields {
    let id = |field: &[u8]| WorkerId(from_hex(field).unwrap_or_else(|| crate::wire::hash(field)));
    fields.into_iter().map(|(field, bytes)| (id(&field), bytes)).collect()
}

/// A task's age from its `PTTL`, or `None` if the key is missing or its coordinator has stopped
/// renewing it.
fn age_if_renewed(left: i64) -> Option<Duration> {
    let age = TTL_MS.saturating_sub(left.try_into().ok()?);
    (age <= HEARTBEAT_TIMEOUT_MS).then(|| Duration::from_millis(age))
}

fn from_hex(bytes: &[u8]) -> Option<u64> {
    u64::from_str_radix(str::from_utf8(bytes).ok()?, 16).ok()
}
