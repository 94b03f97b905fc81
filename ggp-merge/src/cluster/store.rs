//! The keys on the server, and the commands that use them.
//!
//! | Key, after `ggp-merge:GAME:GROUP:` | Type | Holds |
//! | --- | --- | --- |
//! | `open` | set | The stamps of the tasks that are open |
//! | `task:STAMP` | string | A task, which its coordinator renews while it is open |
//! | `level:STAMP` | hash | Each worker's newest snapshot, under its id |
//! | `workers` | sorted set | Each worker's id, by its last heartbeat, on the server's clock |
//! | `bell` | channel | Nothing. It only wakes workers, who then read `open` |
//!
//! Every key is written with its expiry in one transaction, so none outlives its writer for long.

use std::collections::BTreeSet;
use std::format;
use std::string::{String, ToString};
use std::time::{Duration, Instant};
use std::vec::Vec;

use redis::{Connection, Pipeline, RedisResult, cmd, pipe};

use super::Cluster;
use crate::{Snapshot, Stamp, Task, WorkerId};

/// How long a key lasts after its last write, in milliseconds.
const TTL_MS: u64 = 5000;

/// A worker or a coordinator with no heartbeat for this many milliseconds counts as gone.
const HEARTBEAT_TIMEOUT_MS: u64 = 1200;

/// What `TIME` answers: seconds and microseconds.
type Time = (u64, u64);

/// The workers, as a coordinator last saw them.
#[derive(Clone)]
pub(super) struct Membership {
    /// The workers with a recent heartbeat.
    pub(super) alive: BTreeSet<WorkerId>,
    /// How many workers are subscribed. Unlike `alive`, it drops as soon as one is killed.
    pub(super) listeners: usize,
}

/// A connection. After any error it must be dropped: one that has timed out may hand its late
/// reply to the next command.
pub(super) struct Store {
    connection: Connection,
    prefix: String,
    /// What the server's clock last said, and when.
    clock: (Time, Instant),
}

impl Store {
    pub(super) fn open(cluster: &Cluster) -> RedisResult<Self> {
        let mut connection = cluster.connect()?;
        let clock = (cmd("TIME").query(&mut connection)?, Instant::now());
        Ok(Self { connection, prefix: cluster.prefix.clone(), clock })
    }

    pub(super) fn wake_channel(&self) -> String {
        self.shared("bell")
    }

    fn shared(&self, name: &str) -> String {
        format!("{}:{name}", self.prefix)
    }

    fn key(&self, kind: &str, stamp: Stamp) -> String {
        format!("{}:{kind}:{:016x}", self.prefix, stamp.0)
    }

    /// The server's time in milliseconds. Workers' own clocks may differ by any amount.
    fn now(&self) -> u64 {
        let ((seconds, micros), read) = self.clock;
        seconds
            .saturating_mul(1000)
            .saturating_add(micros / 1000 + read.elapsed().as_millis() as u64)
    }

    /// A transaction whose first answer is the time.
    fn transaction() -> Pipeline {
        let mut commands = pipe();
        commands.atomic().cmd("TIME");
        commands
    }

    /// A transaction whose first answer is the time, and which records a heartbeat of `worker`.
    fn heartbeat_transaction(&self, worker: WorkerId) -> Pipeline {
        let (mut commands, workers) = (Self::transaction(), self.shared("workers"));
        commands.cmd("ZADD").arg(&workers).arg(self.now()).arg(worker.to_string()).ignore();
        commands.cmd("PEXPIRE").arg(&workers).arg(TTL_MS).ignore();
        commands
    }

    /// Keeps an idle connection open, and finds out if it has broken.
    pub(super) fn ping(&mut self) -> RedisResult<()> {
        self.clock = (cmd("TIME").query(&mut self.connection)?, Instant::now());
        Ok(())
    }

    /// Opens or renews a task.
    pub(super) fn post(&mut self, stamp: Stamp, task: &Task) -> RedisResult<Membership> {
        let (mut commands, open, workers) =
            (Self::transaction(), self.shared("open"), self.shared("workers"));
        commands
            .cmd("SET")
            .arg(self.key("task", stamp))
            .arg(task.to_bytes())
            .arg("PX")
            .arg(TTL_MS)
            .ignore();
        commands.cmd("SADD").arg(&open).arg(format!("{:016x}", stamp.0)).ignore();
        commands.cmd("PEXPIRE").arg(&open).arg(TTL_MS).ignore();
        commands.cmd("PEXPIRE").arg(self.key("level", stamp)).arg(TTL_MS).ignore();
        commands
            .cmd("ZREMRANGEBYSCORE")
            .arg(&workers)
            .arg("-inf")
            .arg(self.now().saturating_sub(HEARTBEAT_TIMEOUT_MS))
            .ignore();
        commands.cmd("ZRANGE").arg(&workers).arg(0).arg(-1);
        commands.cmd("PUBLISH").arg(self.wake_channel()).arg("");
        let (time, alive, listeners): (_, Vec<Vec<u8>>, _) =
            commands.query(&mut self.connection)?;
        self.clock = (time, Instant::now());
        Ok(Membership {
            alive: alive.iter().filter_map(|id| from_hex(id)).map(WorkerId).collect(),
            listeners,
        })
    }

    pub(super) fn close(&mut self, stamp: Stamp) -> RedisResult<()> {
        let mut commands = pipe();
        commands.cmd("DEL").arg(self.key("task", stamp)).arg(self.key("level", stamp));
        commands.cmd("SREM").arg(self.shared("open")).arg(format!("{:016x}", stamp.0));
        commands.exec(&mut self.connection)
    }

    /// The bytes of each worker's snapshot. A field that is not a valid id is hashed to make one.
    pub(super) fn level(&mut self, stamp: Stamp) -> RedisResult<Vec<(WorkerId, Vec<u8>)>> {
        let fields: Vec<(Vec<u8>, Vec<u8>)> =
            cmd("HGETALL").arg(self.key("level", stamp)).query(&mut self.connection)?;
        let id =
            |field: &[u8]| WorkerId(from_hex(field).unwrap_or_else(|| crate::wire::hash(field)));
        Ok(fields.into_iter().map(|(field, bytes)| (id(&field), bytes)).collect())
    }

    pub(super) fn open_stamps(&mut self, worker: WorkerId) -> RedisResult<Vec<Stamp>> {
        let mut commands = self.heartbeat_transaction(worker);
        commands.cmd("SMEMBERS").arg(self.shared("open"));
        let (time, members): (_, Vec<Vec<u8>>) = commands.query(&mut self.connection)?;
        self.clock = (time, Instant::now());
        Ok(members.iter().filter_map(|member| from_hex(member)).map(Stamp).collect())
    }

    /// A task's bytes, and how long ago they were written. `None` if its coordinator has gone.
    pub(super) fn task(&mut self, stamp: Stamp) -> RedisResult<Option<(Vec<u8>, Duration)>> {
        let key = self.key("task", stamp);
        let (bytes, left): (Option<Vec<u8>>, i64) = pipe()
            .atomic()
            .cmd("GET")
            .arg(&key)
            .cmd("PTTL")
            .arg(&key)
            .query(&mut self.connection)?;
        let task = bytes.zip(age_if_renewed(left));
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
            (self.key("level", snapshot.stamp), self.heartbeat_transaction(snapshot.worker));
        commands
            .cmd("HSET")
            .arg(&level)
            .arg(snapshot.worker.to_string())
            .arg(snapshot.to_bytes())
            .ignore();
        commands.cmd("PEXPIRE").arg(&level).arg(TTL_MS).ignore();
        commands.cmd("PTTL").arg(self.key("task", snapshot.stamp));
        let (time, left) = commands.query(&mut self.connection)?;
        self.clock = (time, Instant::now());
        Ok(age_if_renewed(left).is_some())
    }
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
