//! The solver: when a node's children prove its goals.
//!
//! Each role is assumed to maximise its own goal. If it is indifferent between two outcomes, it is
//! assumed to choose the one that is worse for the root role, so a proof never relies on an
//! opponent's help.

use super::Arm;
use super::node::{Choosers, NONE, Node};
use crate::machine::Machine;

const WIN: u8 = 100;

/// Updates a node after one of its children is proven. Returns whether the node is now proven too.
pub(super) fn update<M: Machine>(nodes: &mut [Node<M>], node: usize, root_role: usize) -> bool {
    let proof = match &nodes[node].choosers {
        Choosers::Unexpanded => None,
        Choosers::One(arms) => {
            let arms = arms.start as usize..arms.end as usize;
            for index in arms.clone() {
                let arm = &nodes[node].arms[index];
                let proven = goals_after(nodes, arm).map(|goals| goals[arm.role as usize]);
                nodes[node].arms[index].proven = proven;
            }
            by_one_role(nodes, &nodes[node].arms[arms], root_role).map(|goals| (goals.into(), None))
        }
        Choosers::Many(children) => by_many_roles(nodes, &nodes[node], children, root_role),
    };
    let Some((goals, winning_arm)) = proof else { return false };
    nodes[node].goals = Some(goals);
    winning_arm.inspect(|&arm| nodes[node].arms[arm].proven = Some(WIN));
    true
}

fn goals<M: Machine>(nodes: &[Node<M>], child: u32) -> Option<&[u8]> {
    nodes[child as usize].goals.as_deref().filter(|_| child != NONE)
}

fn goals_after<'a, M: Machine>(nodes: &'a [Node<M>], arm: &Arm<M::Move>) -> Option<&'a [u8]> {
    if arm.is_repeat { Some(&[0]) } else { goals(nodes, arm.child) }
}

/// Whether `role` need look no further: it wins, and no other win could be worse for the root role.
fn is_decisive(goals: &[u8], role: usize, root_role: usize) -> bool {
    goals[role] == WIN && (role == root_role || goals[root_role] == 0)
}

fn by_one_role<'a, M: Machine>(
    nodes: &'a [Node<M>],
    arms: &[Arm<M::Move>],
    root_role: usize,
) -> Option<&'a [u8]> {
    let role = arms[0].role as usize;
    let proven = arms.iter().filter_map(|arm| goals_after(nodes, arm));
    let best = proven.max_by_key(|goals| (goals[role], WIN - goals[root_role]))?;
    let is_complete = arms.iter().all(|arm| arm.proven.is_some());
    (is_complete || is_decisive(best, role, root_role)).then_some(best)
}

/// The proven goals of a node with simultaneous moves, and the winning arm if there is one.
///
/// The node is proven if one arm wins against every reply, and each role then gets its lowest goal
/// over those replies. It is also proven if all joint moves give the same goals. Otherwise the best
/// play may be a mixed strategy.
fn by_many_roles<M: Machine>(
    nodes: &[Node<M>],
    node: &Node<M>,
    children: &[(u64, u32)],
    root_role: usize,
) -> Option<(Box<[u8]>, Option<usize>)> {
    let joint_moves =
        node.roles().try_fold(1_u64, |count, arms| count.checked_mul(arms.len() as u64))?;
    let proven = children.iter().filter_map(|&(joint, child)| Some((joint, goals(nodes, child)?)));
    let least = |outcomes: &mut dyn Iterator<Item = (u64, &[u8])>| {
        let lower = |one: Box<[u8]>, other: Box<[u8]>| {
            one.iter().zip(other).map(|(&one, other)| other.min(one)).collect()
        };
        outcomes.map(|(_, goals)| Box::from(goals)).reduce(lower)
    };
    let mut stride = joint_moves;
    for (role, arms) in node.roles().enumerate() {
        let count = arms.len() as u64;
        stride /= count;
        if (children.len() as u64) < joint_moves / count {
            continue;
        }
        let (own, mut wins) = (|joint: u64| (joint / stride % count) as usize, vec![0; arms.len()]);
        let decisive = proven.clone().filter(|(_, goals)| is_decisive(goals, role, root_role));
        decisive.for_each(|(joint, _)| wins[own(joint)] += 1);
        if let Some(arm) = wins.iter().position(|&wins| wins == joint_moves / count) {
            let goals = least(&mut proven.filter(|&(joint, _)| own(joint) == arm))?;
            return Some((goals, Some(arms.start + arm)));
        }
    }
    let (_, first) = proven.clone().next().filter(|_| children.len() as u64 == joint_moves)?;
    let same = proven.clone().filter(|(_, goals)| *goals == first);
    (same.count() as u64 == joint_moves).then(|| (first.into(), None))
}
