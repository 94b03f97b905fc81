//! Carries shares between a process's exchange and the server.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;
use std::vec::Vec;

use redis::RedisResult;

use super::store::Store;
use crate::exchange::Exchange;
use crate::{SearchError, Share, Shares, Stamp, WorkerId};

/// A larger share is left out unread. A usual one has a few thousand bytes.
const MAX_SHARE_BYTES: usize = 1 << 20;

/// What one process has told the others about one task, and heard from them.
pub(super) struct Gossip {
    exchange: Arc<Exchange>,
    pub(super) stamp: Stamp,
    worker: WorkerId,
    sequence: u64,
    heard: Shares,
    /// The last bytes of each worker's share, which are its checksum. One that is the same is not read again.
    checksums: BTreeMap<WorkerId, Option<[u8; 8]>>,
    /// Where the next reading of the others' shares begins.
    cursor: u64,
}

impl Gossip {
    pub(super) fn new(exchange: Arc<Exchange>, stamp: Stamp, worker: WorkerId) -> Self {
        let (sequence, checksums, cursor) = Default::default();
        Self { exchange, stamp, worker, sequence, heard: Shares::new(stamp), checksums, cursor }
    }

    /// If this process has a new share, sends it and fetches the others'. Returns those that were left out.
    pub(super) fn carry(&mut self, store: &mut Store) -> RedisResult<Vec<(WorkerId, SearchError)>> {
        let started = Instant::now();
        let Some(top) = self.exchange.take_unsent() else { return Ok(Vec::new()) };
        self.sequence += 1;
        let bytes = Share::new(self.stamp, self.worker, self.sequence, top).to_bytes();
        let writing = started.elapsed();
        let fields = store.swap_shares(self.stamp, self.worker, &bytes, &mut self.cursor)?;

        let (started, mut refused, mut has_news) = (Instant::now(), Vec::new(), false);
        for (worker, bytes) in fields {
            let checksum = bytes.last_chunk().copied();
            if worker != self.worker && self.checksums.insert(worker, checksum) != Some(checksum) {
                match self.admit(worker, &bytes) {
                    Ok(()) => has_news = true,
                    Err(cause) => refused.push((worker, cause)),
                }
            }
        }
        let sum = has_news.then(|| self.heard.sum(None));
        self.exchange.set_remote(sum, writing + started.elapsed());
        Ok(refused)
    }

    fn admit(&mut self, worker: WorkerId, bytes: &[u8]) -> Result<(), SearchError> {
        if bytes.len() > MAX_SHARE_BYTES {
            return Err("its share has more than 1 MiB".into());
        }
        let share = Share::from_bytes(bytes)?;
        if share.worker != worker {
            return Err("it has another worker's id".into());
        }
        Ok(self.heard.insert(share)?)
    }
}
