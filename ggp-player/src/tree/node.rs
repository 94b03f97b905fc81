//! A state in the tree, and what each role has learnt of its moves there.

use std::ops::Range;

use fastrand::Rng;
use gdl::{Error, State, StateMachine};

use super::Arm;
use super::tuning::{EXPLORATION, RANDOM_MOVES};

/// No node: the root is nobody's child.
pub(super) const NONE: u32 = 0;

/// What the allocator keeps beside each block.
const BLOCK_BYTES: usize = 16;

/// Who has a choice.
#[derive(Debug, Default)]
pub(super) enum Turn {
    /// The legal moves are not known yet, or the game is over.
    #[default]
    Closed,
    /// At most one role, which has these arms.
    One(Range<u32>),
    /// Several. The children are sorted by their joint moves' numbers.
    Many(Vec<(u64, u32)>),
}

#[derive(Debug, Default)]
pub(super) struct Node {
    pub(super) state: State,
    /// Each role's, together and in the order of the roles.
    pub(super) arms: Box<[Arm]>,
    pub(super) turn: Turn,
    /// Every role's goal, once that is proven.
    pub(super) goals: Option<Box<[u8]>>,
    leaves: u32,
}

impl Node {
    pub(super) fn new(machine: &mut dyn StateMachine, state: State) -> Result<Self, Error> {
        let goals = machine.is_terminal(&state)?.then(|| goals(machine, &state)).transpose()?;
        Ok(Self { state, goals, ..Self::default() })
    }

    /// Finds the legal moves. A state in which some role has none is an end, as it is in playouts.
    pub(super) fn open(
        &mut self,
        machine: &mut dyn StateMachine,
        random: &mut Rng,
    ) -> Result<(), Error> {
        let (mut arms, mut choosers, mut chooser) = (Vec::new(), 0, 0..1);
        for role in 0..machine.rules().roles().len() {
            let (first, mut moves) = (arms.len() as u32, machine.legal_moves(&self.state, role)?);
            match moves.len() {
                0 => return goals(machine, &self.state).map(|goals| self.goals = Some(goals)),
                1 => {}
                count => (choosers, chooser) = (choosers + 1, first..first + count as u32),
            }
            random.shuffle(&mut moves);
            arms.reserve_exact(moves.len());
            arms.extend(moves.into_iter().map(|played| Arm::new(played, role as u32)));
        }
        self.arms = arms.into();
        self.turn = if choosers > 1 { Turn::Many(Vec::new()) } else { Turn::One(chooser) };
        Ok(())
    }

    /// It counts itself twice, for the spare room in the tree's list, and its place among its parent's
    /// children.
    pub(super) fn bytes(&self) -> usize {
        2 * (size_of::<Self>() + size_of::<(u64, u32)>() + BLOCK_BYTES)
            + self.state.bytes()
            + size_of_val(&*self.arms)
    }

    /// The arms of each role.
    pub(super) fn roles(&self) -> impl Iterator<Item = Range<usize>> + Clone {
        self.arms.chunk_by(|one, other| one.role == other.role).scan(0, |end, own| {
            *end += own.len();
            Some(*end - own.len()..*end)
        })
    }

    pub(super) fn children(&mut self) -> impl Iterator<Item = &mut u32> {
        let joint =
            if let Turn::Many(children) = &mut self.turn { &mut children[..] } else { &mut [] };
        let own = self.arms.iter_mut().map(|arm| &mut arm.child).filter(|child| **child != NONE);
        own.chain(joint.iter_mut().map(|(_, child)| child))
    }

    /// Counts a walk, and returns how much an arm's doubt is worth to it.
    pub(super) fn enter(&mut self) -> f32 {
        self.leaves = self.leaves.saturating_add(1);
        // Near enough to the natural logarithm: a float's bits are a line through its powers of two.
        let log = ((self.leaves as f32 + 1.0).to_bits() - 1_f32.to_bits()) as f32 * 8.263e-8;
        EXPLORATION * log.sqrt()
    }

    /// By UCB1, the best arm that is not proven. With it comes the child of a proven arm that is
    /// better still, if there is one, or else [`NONE`].
    pub(super) fn select(&self, arms: Range<usize>, bonus: f32) -> (usize, u32) {
        let (mut best, mut hope, mut sure) = (arms.start, f32::MIN, (None, NONE));
        for (arm, place) in self.arms[arms.clone()].iter().zip(arms) {
            let score = arm.hope(bonus);
            if arm.proven.is_some() {
                sure = sure.max((arm.proven, arm.child));
            } else if score > hope {
                (best, hope) = (place, score);
            }
        }
        let is_better = sure.0.is_some_and(|goal| f32::from(goal) > 100.0 * hope);
        (best, if is_better { sure.1 } else { NONE })
    }

    /// The same where others choose too, with the weight of its visits.
    ///
    /// Roles that only followed UCB1 would move in step, and each arm would meet its own few replies.
    /// So some choices are random, and each counts as one over its chance: then every arm's mean is
    /// against the same mix of the others' moves.
    pub(super) fn select_blindly(
        &self,
        arms: Range<usize>,
        bonus: f32,
        random: &mut Rng,
    ) -> (usize, f32) {
        let (best, by_luck) =
            (self.select(arms.clone(), bonus).0, RANDOM_MOVES / arms.len() as f32);
        let arm = if random.f32() < RANDOM_MOVES { random.usize(arms) } else { best };
        (arm, (by_luck + if arm == best { 1.0 - RANDOM_MOVES } else { 0.0 }).recip())
    }
}

fn goals(machine: &mut dyn StateMachine, state: &State) -> Result<Box<[u8]>, Error> {
    let roles = 0..machine.rules().roles().len();
    roles.map(|role| Ok(gdl::goal(&machine.goal_values(state, role)?))).collect()
}
