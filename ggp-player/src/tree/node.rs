//! A state in the tree, and what each role has learnt of its moves there.

use std::ops::Range;

use fastrand::Rng;
use gdl::Error;

use super::Arm;
use super::tuning::{EXPLORATION, RANDOM_MOVES};
use crate::machine::Machine;

/// No node: the root is nobody's child.
pub(super) const NONE: u32 = 0;

/// The allocator's overhead for each block.
const BLOCK_BYTES: usize = 16;

/// Which roles have more than one legal move.
pub(super) enum Choosers {
    /// The legal moves are not known yet, or the game is over.
    Unexpanded,
    /// At most one role, which has these arms.
    One(Range<u32>),
    /// Several roles. The children are sorted by the numbers of their joint moves.
    Many(Vec<(u64, u32)>),
}

pub(super) struct Node<M: Machine> {
    pub(super) state: M::State,
    /// Every role's arms, grouped in the order of the roles.
    pub(super) arms: Box<[Arm<M::Move>]>,
    pub(super) choosers: Choosers,
    /// Every role's goal, once that is proven.
    pub(super) goals: Option<Box<[u8]>>,
    pub(super) selections: u32,
}

impl<M: Machine> Node<M> {
    pub(super) fn new(machine: &mut M, state: M::State) -> Result<Self, Error> {
        let goals = machine.is_terminal(&state)?.then(|| goals(machine, &state)).transpose()?;
        Ok(Self {
            state,
            goals,
            arms: Box::default(),
            choosers: Choosers::Unexpanded,
            selections: 0,
        })
    }

    /// Makes an arm for each legal move. A state in which some role has none counts as terminal, as
    /// it does in playouts.
    pub(super) fn expand(&mut self, machine: &mut M, random: &mut Rng) -> Result<(), Error> {
        let (mut arms, mut chooser_count, mut chooser) = (Vec::new(), 0, 0..1);
        for role in 0..machine.roles() {
            let (first, mut moves) = (arms.len() as u32, machine.legal_moves(&self.state, role)?);
            match moves.len() {
                0 => return goals(machine, &self.state).map(|goals| self.goals = Some(goals)),
                1 => {}
                count => {
                    (chooser_count, chooser) = (chooser_count + 1, first..first + count as u32)
                }
            }
            random.shuffle(&mut moves);
            arms.reserve_exact(moves.len());
            arms.extend(moves.into_iter().map(|played| Arm::new(played, role as u32)));
        }
        self.arms = arms.into();
        self.choosers =
            if chooser_count > 1 { Choosers::Many(Vec::new()) } else { Choosers::One(chooser) };
        Ok(())
    }

    /// An estimate of its memory. The fixed part is doubled to allow for spare capacity in the
    /// tree's list and in its parent's children.
    pub(super) fn bytes(&self) -> usize {
        2 * (size_of::<Self>() + size_of::<(u64, u32)>() + BLOCK_BYTES)
            + M::bytes(&self.state)
            + size_of_val(&*self.arms)
    }

    /// For each role, the range of its arms.
    pub(super) fn roles(&self) -> impl Iterator<Item = Range<usize>> + Clone {
        self.arms.chunk_by(|one, other| one.role == other.role).scan(0, |end, own| {
            *end += own.len();
            Some(*end - own.len()..*end)
        })
    }

    pub(super) fn children(&mut self) -> impl Iterator<Item = &mut u32> {
        let joint = if let Choosers::Many(children) = &mut self.choosers {
            &mut children[..]
        } else {
            &mut []
        };
        let own = self.arms.iter_mut().map(|arm| &mut arm.child).filter(|child| **child != NONE);
        own.chain(joint.iter_mut().map(|(_, child)| child))
    }

    /// Counts a descent, and returns UCB1's exploration factor:
    /// `EXPLORATION * sqrt(ln(selections + 1))`.
    pub(super) fn enter(&mut self) -> f32 {
        self.selections = self.selections.saturating_add(1);
        // A fast `ln`: a float's bits are linear in `log2` between powers of two, and 8.263e-8 is
        // `ln(2) / 2^23`.
        let log = ((self.selections as f32 + 1.0).to_bits() - 1_f32.to_bits()) as f32 * 8.263e-8;
        EXPLORATION * log.sqrt()
    }

    /// The unproven arm with the highest UCB1 bound. With it comes the child of a proven arm whose
    /// goal exceeds that bound, or [`NONE`].
    pub(super) fn select(&self, arms: Range<usize>, exploration: f32) -> (usize, u32) {
        let (mut best, mut best_ucb, mut best_proven) = (arms.start, f32::MIN, (None, NONE));
        for (arm, index) in self.arms[arms.clone()].iter().zip(arms) {
            let score = arm.ucb(exploration);
            if arm.proven.is_some() {
                best_proven = best_proven.max((arm.proven, arm.child));
            } else if score > best_ucb {
                (best, best_ucb) = (index, score);
            }
        }
        let is_better = best_proven.0.is_some_and(|goal| f32::from(goal) > 100.0 * best_ucb);
        (best, if is_better { best_proven.1 } else { NONE })
    }

    /// Selects an arm where several roles choose at once, and returns it with its importance
    /// weight.
    ///
    /// Roles that only followed UCB1 would move in step, and each arm would meet only a few
    /// replies. So a share `RANDOM_MOVES` of the choices is uniformly random, and a visit has the
    /// weight `1 / P(arm is chosen)`. Every arm's mean is then against the same mix of the others'
    /// moves.
    pub(super) fn select_simultaneous(
        &self,
        arms: Range<usize>,
        exploration: f32,
        random: &mut Rng,
    ) -> (usize, f32) {
        let (best, random_share) =
            (self.select(arms.clone(), exploration).0, RANDOM_MOVES / arms.len() as f32);
        let arm = if random.f32() < RANDOM_MOVES { random.usize(arms) } else { best };
        (arm, (random_share + if arm == best { 1.0 - RANDOM_MOVES } else { 0.0 }).recip())
    }
}

fn goals<M: Machine>(machine: &mut M, state: &M::State) -> Result<Box<[u8]>, Error> {
    let roles = 0..machine.roles();
    roles.map(|role| machine.goal(state, role)).collect()
}
