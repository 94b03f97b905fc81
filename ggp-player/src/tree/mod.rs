//! Decoupled UCT for any number of roles. Each role has its own statistics at a node, and chooses
//! by its own goal, so moves may be simultaneous and goals need not have a fixed sum.

mod arm;
mod node;
mod playout_queue;
mod proof;
mod repeats;
mod sharing;
mod tuning;

use fastrand::Rng;
use gdl::Error;

use crate::machine::Machine;
pub(crate) use arm::Arm;
use node::{Choosers, NONE, Node};
pub(crate) use playout_queue::PlayoutQueue;
use repeats::Repeats;
pub(crate) use sharing::Sharing;

pub(crate) struct Tree<M: Machine> {
    /// The root is at index 0.
    nodes: Vec<Node<M>>,
    /// Only a puzzle has them.
    repeats: Option<Repeats>,
    /// The role that it searches for.
    root_role: usize,
    bytes: usize,
    max_bytes: usize,
}

/// An arm that a descent chose.
#[derive(Clone, Copy, Debug)]
struct Step {
    node: u32,
    arm: u32,
    /// A proven child that is better for the role than this arm, or `NONE`. The descent still
    /// explores the arm, so that it learns something, but the nodes above are backed up with this
    /// child's goals.
    proven_child: u32,
    weight: f32,
}

/// Where a descent ended.
enum Leaf<State> {
    Proven(usize),
    Open(State),
}

impl<M: Machine> Tree<M> {
    pub(crate) fn new(
        machine: &mut M,
        root: M::State,
        root_role: usize,
        max_bytes: usize,
    ) -> Result<Self, Error> {
        let mut nodes = vec![Node::new(machine, root)?];
        let repeats = (machine.roles() == 1).then(|| Repeats::new(&mut nodes));
        Ok(Self { bytes: nodes[0].bytes(), nodes, repeats, root_role, max_bytes })
    }

    /// The subtree at `state`, if that is near the root and the tree is for the same role.
    pub(crate) fn advanced_to(mut self, state: &M::State, root_role: usize) -> Option<Self> {
        let (mut near, mut index) = (vec![0], 0);
        while self.nodes[*near.get(index)? as usize].state != *state {
            if near.len() < tuning::MAX_REUSE_SEARCH {
                near.extend(self.nodes[near[index] as usize].children().map(|child| *child));
            }
            index += 1;
        }
        if index > 0 {
            let mut old = Vec::from_iter(self.nodes.into_iter().map(Some));
            let (mut order, mut kept) = (vec![near[index]], Vec::new());
            while let Some(mut node) =
                order.get(kept.len()).and_then(|&one| old[one as usize].take())
            {
                for child in node.children() {
                    order.push(std::mem::replace(child, order.len() as u32));
                }
                kept.push(node);
            }
            self.repeats = self.repeats.map(|_| Repeats::new(&mut kept));
            (self.bytes, self.nodes) = (kept.iter().map(Node::bytes).sum(), kept);
        }
        (root_role == self.root_role).then_some(self)
    }

    pub(crate) fn is_proven(&self) -> bool {
        self.nodes[0].goals.is_some()
    }

    /// The root role's arms at the root, and the root's visits.
    pub(crate) fn root(&self) -> (impl Iterator<Item = &Arm<M::Move>>, u64) {
        let root = &self.nodes[0];
        let visits = root.roles().map(|arms| root.arms[arms].iter().map(|arm| arm.visits).sum());
        (
            root.arms.iter().filter(|arm| arm.role as usize == self.root_role),
            visits.max().unwrap_or(0),
        )
    }

    /// Descends from a root that is not proven, and adds a node if there is room.
    fn descend(
        &mut self,
        machine: &mut M,
        random: &mut Rng,
        path: &mut Vec<Step>,
    ) -> Result<Leaf<M::State>, Error> {
        let (mut at, has_room) = (0, self.bytes < self.max_bytes);
        loop {
            let node = &mut self.nodes[at];
            if node.goals.is_some() {
                return Ok(Leaf::Proven(at));
            }
            if let Choosers::Unexpanded = node.choosers {
                if !has_room && at != 0 {
                    return Ok(Leaf::Open(node.state.clone()));
                }
                node.expand(machine, random)?;
                self.bytes += size_of_val(&*node.arms);
                if node.goals.is_some() {
                    return Ok(self.prove(path, at));
                }
            }
            let first_step = path.len();
            let (child, joint) = select(node, at as u32, random, path);
            if child != NONE {
                at = child as usize;
                continue;
            }
            let state = machine.next_state(&node.state, &joint_move(node, &path[first_step..]))?;
            let Some(joint) = joint.filter(|_| has_room) else { return Ok(Leaf::Open(state)) };
            if self.repeats.as_ref().is_some_and(|repeats| repeats.has(&self.nodes, &state)) {
                self.nodes[at].arms[path[first_step].arm as usize].is_repeat = true;
                self.prove(path, at);
                // Its playouts still tell the arms above what they lead to.
                return Ok(Leaf::Open(state));
            }
            let (leaf, number) = (Node::new(machine, state)?, self.nodes.len());
            let node = &mut self.nodes[at];
            match &mut node.choosers {
                Choosers::Many(children) => {
                    let index = children.partition_point(|&(other, _)| other < joint);
                    children.insert(index, (joint, number as u32));
                }
                _ => node.arms[path[first_step].arm as usize].child = number as u32,
            }
            self.bytes += leaf.bytes();
            let state = leaf.goals.is_none().then(|| leaf.state.clone());
            self.nodes.push(leaf);
            if let Some(repeats) = self.repeats.as_mut().filter(|_| state.is_some()) {
                repeats.add(&self.nodes, number as u32);
                self.bytes += repeats::ENTRY_BYTES;
            }
            return Ok(state.map_or_else(|| self.prove(path, number), Leaf::Open));
        }
    }

    /// Propagates the proof of a new terminal node, or of a repeat, up its path, as far as it proves anything.
    fn prove(&mut self, path: &[Step], end: usize) -> Leaf<M::State> {
        let mut nodes = path.chunk_by(|one, other| one.node == other.node).rev();
        nodes.all(|steps| proof::update(&mut self.nodes, steps[0].node as usize, self.root_role));
        Leaf::Proven(end)
    }

    /// Records `visits` at each step. `sums` has each role's total goal over those visits, and is
    /// overwritten.
    fn back_up(&mut self, path: &[Step], visits: u64, sums: &mut [u64]) {
        for &Step { node, arm, proven_child, weight } in path.iter().rev() {
            let arm = &mut self.nodes[node as usize].arms[arm as usize];
            arm.record(visits, sums[arm.role as usize], weight);
            if proven_child != NONE {
                self.sum_goals(proven_child as usize, visits, sums);
            }
        }
    }

    fn sum_goals(&self, proven: usize, visits: u64, sums: &mut [u64]) {
        let goals = self.nodes[proven].goals.iter().flatten();
        sums.iter_mut().zip(goals).for_each(|(sum, &goal)| *sum = visits * u64::from(goal));
    }

    /// The moves of a path in a puzzle.
    fn moves<'a>(&'a self, path: &'a [Step]) -> impl Iterator<Item = M::Move> + 'a {
        path.iter().map(|step| self.nodes[step.node as usize].arms[step.arm as usize].played)
    }
}

/// Selects an arm for each role that has a choice, and adds them to `path`. Returns the child, and
/// the joint move's number unless that overflows.
fn select<M: Machine>(
    node: &mut Node<M>,
    at: u32,
    random: &mut Rng,
    path: &mut Vec<Step>,
) -> (u32, Option<u64>) {
    let (exploration, first_step, mut joint) = (node.enter(), path.len(), Some(0_u64));
    let child = match &node.choosers {
        Choosers::Unexpanded => unreachable!("it has been expanded"),
        Choosers::One(arms) => {
            let (arm, proven_child) =
                node.select(arms.start as usize..arms.end as usize, exploration);
            path.push(Step { node: at, arm: arm as u32, proven_child, weight: 1.0 });
            node.arms[arm].child
        }
        Choosers::Many(children) => {
            for arms in node.roles() {
                let (arm, weight) = node.select_simultaneous(arms.clone(), exploration, random);
                path.push(Step { node: at, arm: arm as u32, proven_child: NONE, weight });
                let (count, own) = (arms.len() as u64, (arm - arms.start) as u64);
                joint = joint.and_then(|joint| joint.checked_mul(count)?.checked_add(own));
            }
            let index = children.binary_search_by_key(&joint, |&(joint, _)| Some(joint));
            index.map_or(NONE, |index| children[index].1)
        }
    };
    path[first_step..].iter().for_each(|step| node.arms[step.arm as usize].start());
    (child, joint)
}

/// The moves of the steps, and the only move of each other role.
fn joint_move<M: Machine>(node: &Node<M>, steps: &[Step]) -> Vec<M::Move> {
    let mut moves = Vec::from_iter(node.roles().map(|arms| node.arms[arms.start].played));
    for arm in steps.iter().map(|step| &node.arms[step.arm as usize]) {
        moves[arm.role as usize] = arm.played;
    }
    moves
}
