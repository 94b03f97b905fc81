//! UCT for any number of roles. Each role has its own statistics at a node, and chooses by its own
//! goal, so moves may be simultaneous and goals need not have a fixed sum.

mod arm;
mod flight;
mod node;
mod proof;
mod tuning;

use fastrand::Rng;
use gdl::{Error, Move, State, StateMachine};

pub(crate) use arm::Arm;
pub(crate) use flight::Flight;
use node::{NONE, Node, Turn};

#[derive(Debug)]
pub(crate) struct Tree {
    /// The root is the first.
    nodes: Vec<Node>,
    /// The role that it searches for.
    searcher: usize,
    bytes: usize,
    most_bytes: usize,
}

/// An arm that a walk took.
#[derive(Clone, Copy, Debug)]
struct Step {
    node: u32,
    arm: u32,
    /// A proven child that the role would rather go to. The walk goes on elsewhere, so that every walk
    /// learns something, but the nodes above hear of this child's goals.
    rather: u32,
    weight: f32,
}

/// Where a walk ended.
enum Leaf {
    Proven(usize),
    Open(State),
}

impl Tree {
    pub(crate) fn new(
        machine: &mut dyn StateMachine,
        root: State,
        searcher: usize,
        most_bytes: usize,
    ) -> Result<Self, Error> {
        let root = Node::new(machine, root)?;
        Ok(Self { bytes: root.bytes(), nodes: vec![root], searcher, most_bytes })
    }

    /// What it knows of `state`, if that is near its root.
    pub(crate) fn advanced_to(mut self, state: &State, searcher: usize) -> Option<Self> {
        let (mut near, mut place) = (vec![0], 0);
        while self.nodes[*near.get(place)? as usize].state != *state {
            if near.len() < tuning::NEAR_NODES {
                near.extend(self.nodes[near[place] as usize].children().map(|child| *child));
            }
            place += 1;
        }
        if place > 0 {
            let (mut order, mut kept) = (vec![near[place]], Vec::new());
            while let Some(&old) = order.get(kept.len()) {
                let mut node = std::mem::take(&mut self.nodes[old as usize]);
                for child in node.children() {
                    order.push(std::mem::replace(child, order.len() as u32));
                }
                kept.push(node);
            }
            (self.bytes, self.nodes) = (kept.iter().map(Node::bytes).sum(), kept);
        }
        (searcher == self.searcher).then_some(self)
    }

    pub(crate) fn is_proven(&self) -> bool {
        self.nodes[0].goals.is_some()
    }

    /// The searcher's arms at the root, and the visits that the root has had.
    pub(crate) fn root(&self) -> (impl Iterator<Item = &Arm>, u64) {
        let root = &self.nodes[0];
        let visits = root.roles().map(|arms| root.arms[arms].iter().map(|arm| arm.visits).sum());
        (
            root.arms.iter().filter(|arm| arm.role as usize == self.searcher),
            visits.max().unwrap_or(0),
        )
    }

    /// Walks down from a root that is not proven, and adds a node if there is room.
    fn descend(
        &mut self,
        machine: &mut dyn StateMachine,
        random: &mut Rng,
        path: &mut Vec<Step>,
    ) -> Result<Leaf, Error> {
        let (mut at, has_room) = (0, self.bytes < self.most_bytes);
        loop {
            let node = &mut self.nodes[at];
            if node.goals.is_some() {
                return Ok(Leaf::Proven(at));
            }
            if let Turn::Closed = node.turn {
                if !has_room && at != 0 {
                    return Ok(Leaf::Open(node.state.clone()));
                }
                node.open(machine, random)?;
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
            let (leaf, number) = (Node::new(machine, state)?, self.nodes.len());
            let node = &mut self.nodes[at];
            match &mut node.turn {
                Turn::Many(children) => {
                    let place = children.partition_point(|&(other, _)| other < joint);
                    children.insert(place, (joint, number as u32));
                }
                _ => node.arms[path[first_step].arm as usize].child = number as u32,
            }
            self.bytes += leaf.bytes();
            let state = leaf.goals.is_none().then(|| leaf.state.clone());
            self.nodes.push(leaf);
            return Ok(state.map_or_else(|| self.prove(path, number), Leaf::Open));
        }
    }

    /// Carries the proof of a new end as far up its path as it goes.
    fn prove(&mut self, path: &[Step], end: usize) -> Leaf {
        let mut nodes = path.chunk_by(|one, other| one.node == other.node).rev();
        nodes.all(|steps| proof::settle(&mut self.nodes, steps[0].node as usize, self.searcher));
        Leaf::Proven(end)
    }

    /// Records `visits` at each step. `sums` has each role's goals over them, and is used up.
    fn back_up(&mut self, path: &[Step], visits: u64, sums: &mut [u64]) {
        for &Step { node, arm, rather, weight } in path.iter().rev() {
            let arm = &mut self.nodes[node as usize].arms[arm as usize];
            arm.record(visits, sums[arm.role as usize], weight);
            if rather != NONE {
                self.sum_goals(rather as usize, visits, sums);
            }
        }
    }

    fn sum_goals(&self, proven: usize, visits: u64, sums: &mut [u64]) {
        let goals = self.nodes[proven].goals.iter().flatten();
        sums.iter_mut().zip(goals).for_each(|(sum, &goal)| *sum = visits * u64::from(goal));
    }

    /// The moves of a path in a puzzle.
    fn moves<'a>(&'a self, path: &'a [Step]) -> impl Iterator<Item = Move> + 'a {
        path.iter().map(|step| self.nodes[step.node as usize].arms[step.arm as usize].played)
    }
}

/// Adds the steps of the roles that choose. Returns the child, and the joint move's number unless
/// there are too many to number.
fn select(node: &mut Node, at: u32, random: &mut Rng, path: &mut Vec<Step>) -> (u32, Option<u64>) {
    let (bonus, first_step, mut joint) = (node.enter(), path.len(), Some(0_u64));
    let child = match &node.turn {
        Turn::Closed => unreachable!("it has been opened"),
        Turn::One(arms) => {
            let (arm, rather) = node.select(arms.start as usize..arms.end as usize, bonus);
            path.push(Step { node: at, arm: arm as u32, rather, weight: 1.0 });
            node.arms[arm].child
        }
        Turn::Many(children) => {
            for arms in node.roles() {
                let (arm, weight) = node.select_blindly(arms.clone(), bonus, random);
                path.push(Step { node: at, arm: arm as u32, rather: NONE, weight });
                let (count, own) = (arms.len() as u64, (arm - arms.start) as u64);
                joint = joint.and_then(|joint| joint.checked_mul(count)?.checked_add(own));
            }
            let place = children.binary_search_by_key(&joint, |&(joint, _)| Some(joint));
            place.map_or(NONE, |place| children[place].1)
        }
    };
    path[first_step..].iter().for_each(|step| node.arms[step.arm as usize].start());
    (child, joint)
}

/// The moves of the steps, and the only move of each other role.
fn joint_move(node: &Node, steps: &[Step]) -> Vec<Move> {
    let mut moves = Vec::from_iter(node.roles().map(|arms| node.arms[arms.start].played));
    for arm in steps.iter().map(|step| &node.arms[step.arm as usize]) {
        moves[arm.role as usize] = arm.played;
    }
    moves
}
