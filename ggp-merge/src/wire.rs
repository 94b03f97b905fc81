//! Snapshots, tasks, shares and jobs as bytes.
//!
//! ```text
//! message:  "GGPM", version (a byte), kind (a byte), body, FNV-1a of all that (8 bytes, low first)
//! snapshot: kind 1; stamp, worker, sequence, final and failed (each 0 or 1), weight in thousandths,
//!           and then key, visits and reward for each child, with the keys rising
//! task:     kind 2; seed, microseconds, visits, and then the position's bytes
//! share:    kind 3; stamp, worker, sequence, and the root's node
//! node:     the count of its totals, each with its key, visits and reward; the count of the nodes below,
//!           each after its key. Keys rise, and each is written as its distance from the lowest allowed
//! job:      kind 4; its number, and then the game's bytes
//! answer:   kind 5; worker, number, threads, microseconds held and worked, and then the game's bytes
//! ```
//!
//! Numbers are LEB128 in its shortest form. A limit is 0 for none, or 1 and then the number.

use alloc::vec::Vec;
use core::time::Duration;

#[cfg(feature = "cluster")]
use crate::jobs::{Answer, Job};
use crate::tree_top::MAX_DEPTH;
use crate::{Child, Key, Share, Snapshot, Stamp, Task, TreeTop, Weight, WorkerId};

/// The version of the format. A message of any other is refused.
pub const WIRE_VERSION: u8 = 1;

const MAGIC: &[u8; 4] = b"GGPM";
const SNAPSHOT: u8 = 1;
const TASK: u8 = 2;
const SHARE: u8 = 3;
#[cfg(feature = "cluster")]
const JOB: u8 = 4;
#[cfg(feature = "cluster")]
const ANSWER: u8 = 5;

/// Why some bytes are not a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WireError {
    /// It has this version of the format, and not [`WIRE_VERSION`].
    #[error("it is in version {0} of the format, and this program reads version {WIRE_VERSION}")]
    Version(u8),
    /// It is cut short, changed, or something else altogether.
    #[error("it is corrupt")]
    Corrupt,
}

impl Snapshot {
    /// Encodes it in the wire format.
    pub fn to_bytes(&self) -> Vec<u8> {
        let head = [
            self.stamp.0,
            self.worker.0,
            self.sequence,
            self.is_final.into(),
            self.has_failed.into(),
            self.weight.0.into(),
        ];
        let children =
            self.children.iter().flat_map(|child| [child.key.0, child.visits, child.reward]);
        write(SNAPSHOT, head.into_iter().chain(children), &[])
    }

    /// Accepts only what [`Self::to_bytes`] could have written.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WireError> {
        let mut body = Body::open(bytes, SNAPSHOT)?;
        let (stamp, worker, sequence) =
            (Stamp(body.number()?), WorkerId(body.number()?), body.number()?);
        let (is_final, has_failed, weight) =
            (body.flag()?, body.flag()?, u32::try_from(body.number()?).ok());
        let weight = weight
            .filter(|weight| Weight::THOUSANDTHS.contains(weight))
            .ok_or(WireError::Corrupt)?;
        let mut children = Vec::new();
        while !body.0.is_empty() {
            children.push(Child {
                key: Key(body.number()?),
                visits: body.number()?,
                reward: body.number()?,
            });
        }
        if !children.is_sorted_by(|one, next| one.key < next.key) {
            return Err(WireError::Corrupt);
        }
        Ok(Self { stamp, worker, sequence, is_final, has_failed, weight: Weight(weight), children })
    }
}

impl Task {
    /// Encodes it in the wire format, which keeps a time to the microsecond.
    pub fn to_bytes(&self) -> Vec<u8> {
        let time = self.time.map(microseconds);
        let limits = [time, self.visits]
            .into_iter()
            .flat_map(|limit| [limit.is_some().into()].into_iter().chain(limit));
        write(TASK, [self.seed].into_iter().chain(limits), &self.position)
    }

    /// Accepts only what [`Self::to_bytes`] could have written.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WireError> {
        let mut body = Body::open(bytes, TASK)?;
        let (seed, time, visits) = (body.number()?, body.limit()?, body.limit()?);
        Ok(Self { position: body.0.into(), time: time.map(Duration::from_micros), visits, seed })
    }
}

impl Share {
    /// Encodes it in the wire format.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut numbers = Vec::from([self.stamp.0, self.worker.0, self.sequence]);
        write_node(&self.top, &mut numbers);
        write(SHARE, numbers.into_iter(), &[])
    }

    /// Accepts only what [`Self::to_bytes`] could have written.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WireError> {
        let mut body = Body::open(bytes, SHARE)?;
        let share = Self::new(
            Stamp(body.number()?),
            WorkerId(body.number()?),
            body.number()?,
            body.node(0)?,
        );
        body.0.is_empty().then_some(share).ok_or(WireError::Corrupt)
    }
}

fn write_node(TreeTop { totals, below }: &TreeTop, numbers: &mut Vec<u64>) {
    let distance =
        |lowest: &mut u64, key: Key| key.0 - core::mem::replace(lowest, key.0.wrapping_add(1));
    let (mut lowest_total, mut lowest_below) = (0, 0);
    numbers.push(totals.len() as u64);
    for child in totals {
        numbers.extend([distance(&mut lowest_total, child.key), child.visits, child.reward]);
    }
    numbers.push(below.len() as u64);
    for (key, top) in below {
        numbers.push(distance(&mut lowest_below, *key));
        write_node(top, numbers);
    }
}

#[cfg(feature = "cluster")]
impl Job {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        write(JOB, [self.number].into_iter(), &self.bytes)
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, WireError> {
        let mut body = Body::open(bytes, JOB)?;
        Ok(Self { number: body.number()?, bytes: body.0.into() })
    }
}

#[cfg(feature = "cluster")]
impl Answer {
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let head = [
            self.worker.0,
            self.number,
            self.threads,
            microseconds(self.held),
            microseconds(self.work),
        ];
        write(ANSWER, head.into_iter(), &self.bytes)
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, WireError> {
        let mut body = Body::open(bytes, ANSWER)?;
        let (worker, number, threads) = (WorkerId(body.number()?), body.number()?, body.number()?);
        let (held, work) =
            (Duration::from_micros(body.number()?), Duration::from_micros(body.number()?));
        Ok(Self { worker, number, threads, held, work, bytes: body.0.into() })
    }
}

fn microseconds(time: Duration) -> u64 {
    time.as_micros().try_into().unwrap_or(u64::MAX)
}

/// FNV-1a. Each step is a bijection, so any one changed byte changes it.
pub(crate) fn hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

fn write(kind: u8, numbers: impl Iterator<Item = u64>, rest: &[u8]) -> Vec<u8> {
    let mut bytes = [&MAGIC[..], &[WIRE_VERSION, kind]].concat();
    for mut number in numbers {
        while number >= 0x80 {
            bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        bytes.push(number as u8);
    }
    bytes.extend(rest);
    bytes.extend(hash(&bytes).to_le_bytes());
    bytes
}

/// What is left to read.
struct Body<'a>(&'a [u8]);

impl<'a> Body<'a> {
    fn open(bytes: &'a [u8], kind: u8) -> Result<Self, WireError> {
        // Another version may differ in everything after its number.
        match bytes.strip_prefix(MAGIC) {
            Some([WIRE_VERSION, ..]) => {}
            Some(&[version, ..]) => return Err(WireError::Version(version)),
            _ => return Err(WireError::Corrupt),
        }
        let (checked, sum) = bytes.split_last_chunk().ok_or(WireError::Corrupt)?;
        match checked.get(MAGIC.len() + 1..) {
            Some([found, body @ ..]) if *found == kind && hash(checked).to_le_bytes() == *sum => {
                Ok(Self(body))
            }
            _ => Err(WireError::Corrupt),
        }
    }

    fn number(&mut self) -> Result<u64, WireError> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let &byte = self.0.split_off_first().ok_or(WireError::Corrupt)?;
            if (byte == 0 && shift > 0) || (byte > 1 && shift == 63) {
                break;
            }
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(WireError::Corrupt)
    }

    fn node(&mut self, depth: usize) -> Result<TreeTop, WireError> {
        let totals = self
            .keyed(|body, key| Ok(Child { key, visits: body.number()?, reward: body.number()? }))?;
        let below = self.keyed(|body, key| match depth < MAX_DEPTH {
            true => Ok((key, body.node(depth + 1)?)),
            false => Err(WireError::Corrupt),
        })?;
        Ok(TreeTop { totals, below })
    }

    /// A count, and so many keys, each with what `read` finds after it.
    fn keyed<T>(
        &mut self,
        read: impl Fn(&mut Self, Key) -> Result<T, WireError>,
    ) -> Result<Vec<T>, WireError> {
        let (count, mut lowest) = (self.number()?, Some(0_u64));
        // A count from outside may be any number.
        let mut items = Vec::with_capacity(count.min(1024) as usize);
        for _ in 0..count {
            let distance = self.number()?;
            let key =
                lowest.and_then(|lowest| lowest.checked_add(distance)).ok_or(WireError::Corrupt)?;
            lowest = key.checked_add(1);
            items.push(read(self, Key(key))?);
        }
        Ok(items)
    }

    fn flag(&mut self) -> Result<bool, WireError> {
        let number = self.number()?;
        if number > 1 { Err(WireError::Corrupt) } else { Ok(number == 1) }
    }

    fn limit(&mut self) -> Result<Option<u64>, WireError> {
        self.flag()?.then(|| self.number()).transpose()
    }
}
