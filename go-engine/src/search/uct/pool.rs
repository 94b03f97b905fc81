//! The arena in which the nodes live.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use go_core::{Position, Size};

use super::node::Node;

/// A node's place in its pool. It is below 2^31.
pub(super) type NodeId = u32;

/// Memory is claimed this many nodes at a time, so a short search touches little of it.
const CHUNK: usize = 256;

/// The limit keeps the table of chunks small.
const MAX_NODES: usize = 1 << 26;

type Chunk = Box<[Mutex<Node>]>;

/// A fixed number of nodes, each behind a lock of its own.
pub(super) struct Pool {
    chunks: Box<[OnceLock<Chunk>]>,
    capacity: usize,
    free: Mutex<FreeList>,
}

#[derive(Default)]
struct FreeList {
    /// How many nodes have ever been used.
    used: usize,
    /// The roots of subtrees that are no longer wanted. Each is taken apart only as its nodes are
    /// needed, so that giving up a large tree costs no time on the clock.
    released: Vec<NodeId>,
}

impl Pool {
    /// As many nodes for boards of `size` as fit in `bytes`, but at least one.
    pub(super) fn new(size: Size, bytes: u64) -> Self {
        let each = size_of::<Mutex<Node>>() + Node::heap_bytes(size) + size_of::<NodeId>();
        let capacity = (bytes / each as u64).clamp(1, MAX_NODES as u64) as usize;
        let chunks = (0..capacity.div_ceil(CHUNK)).map(|_| OnceLock::new()).collect();
        Self { chunks, capacity, free: Mutex::default() }
    }

    /// To rule out deadlock, a thread that holds a node's lock may lock only descendants and unused nodes.
    pub(super) fn lock(&self, id: NodeId) -> MutexGuard<'_, Node> {
        let unused = || (0..CHUNK).map(|_| Mutex::new(Node::unused())).collect();
        let chunk = self.chunks[id as usize / CHUNK].get_or_init(unused);
        chunk[id as usize % CHUNK].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A node that has been [reset](Node::reset) to `position`, unless the pool is full.
    pub(super) fn take(&self, position: Position) -> Option<(NodeId, MutexGuard<'_, Node>)> {
        let mut free = self.free.lock().unwrap_or_else(PoisonError::into_inner);
        let id = match free.released.pop() {
            Some(id) => id,
            None if free.used == self.capacity => return None,
            None => {
                free.used += 1;
                (free.used - 1) as NodeId
            }
        };
        let mut node = self.lock(id);
        free.released.extend(node.links.iter().filter_map(|link| link.node()));
        drop(free);
        node.reset(position);
        Some((id, node))
    }

    /// Gives up a node and all that it links to.
    pub(super) fn release(&mut self, id: NodeId) {
        self.free.get_mut().unwrap_or_else(PoisonError::into_inner).released.push(id);
    }
}
