//! The plain twin of a round: each playout is carried up its own path, one move at a time.

use std::collections::HashMap;

use go_core::{Backend, Batch, Policy, Summary};
use go_oracle::arbitrary::{self, for_all};
use go_simd::Simd;

use super::*;
use crate::evaluate::playouts::Executor;
use crate::evaluate::sign;
use crate::search::uct::tuning::SCORE_SHARE;

/// What [`Node::sums`] should have gained, by node and edge.
type Gains = HashMap<(NodeId, usize), [f32; 5]>;

/// `path` has the node, the colour and the move of each step so far.
fn credit(
    round: &Round<'_>,
    summaries: &[Summary],
    path: &[(NodeId, Color, Move)],
    id: NodeId,
    steps: Range<usize>,
    gains: &mut Gains,
) {
    for step in &round.steps[steps] {
        let color = round.pool.lock(id).position.to_move();
        let path = [path, &[(id, color, move_of(round.size, step.edge))]].concat();
        match step.end.clone() {
            End::Node(child, steps) => credit(round, summaries, &path, child, steps, gains),
            End::Leaf(_, places) => {
                let leaf = &summaries[places];
                leaf.iter().for_each(|one| credit_one(round, &path, one, leaf, gains));
            }
        }
    }
}

fn credit_one(
    round: &Round<'_>,
    path: &[(NodeId, Color, Move)],
    summary: &Summary,
    leaf: &[Summary],
    gains: &mut Gains,
) {
    for (depth, &(id, color, play)) in path.iter().enumerate() {
        let reward = reward(round, summary, leaf, color);
        let mut add = |play, place: usize| {
            let sums = gains.entry((id, edge_of(round.size, play))).or_default();
            sums[place] += 1.0;
            sums[place + 1] += reward;
        };
        add(play, 0);
        for point in round.size.points() {
            let in_tree = path[depth..].iter().find(|step| step.2 == Move::Play(point));
            if in_tree.map_or(summary.first_plays(color).contains(point), |step| step.1 == color) {
                add(Move::Play(point), 2);
            }
        }
    }
}

/// A summed playout has its own win, and the mean margin of its `leaf`. The komi allows no draw.
fn reward(round: &Round<'_>, summary: &Summary, leaf: &[Summary], color: Color) -> f32 {
    let together = match round.results {
        Results::Each(_) => summary.totals,
        Results::Summed(..) => leaf.iter().map(|one| one.totals).sum(),
    };
    let lead = sign(color) * (together.mean_balance() - round.komi.get()) as f32;
    let margin = 0.5 + 0.5 * (lead / round.size.area() as f32).clamp(-1.0, 1.0);
    (1.0 - SCORE_SHARE) * summary.totals.wins(color) as f32 + SCORE_SHARE * margin
}

#[test]
fn a_round_records_what_its_playouts_would_one_by_one() {
    for side in [2, 4, 7, 9, 16] {
        let size = Size::new(side).unwrap();
        for_all(
            1,
            6,
            (arbitrary::position(size), 1..40u32, 1..4u32),
            |(position, leaves, playouts_per_leaf)| {
                let pool = Pool::new(size, 1 << 20);
                let (root, mut node) = pool.take(position).unwrap();
                node.expand();
                drop(node);
                let (mut round, mut gains) =
                    (Round::new(&pool, size, Komi::default(), Restrictions::NONE), Gains::new());
                for seed in 0..12 {
                    round.select(
                        root,
                        &RoundPlan { first: 0, leaves, passes: seed % 2, playouts_per_leaf },
                    );
                    if seed == 9 {
                        round.abandon(root);
                        continue;
                    }
                    let batch = Batch::new(&round.jobs).unwrap().with_policy(Policy::Pattern);
                    let batch = batch.with_seed(seed.into()).with_first_plays();
                    assert_eq!(batch.playouts(), u64::from(leaves * playouts_per_leaf));
                    let mut summaries = vec![Summary::empty(size); batch.playouts() as usize];
                    let mut keep = |place, summary: &Summary| summaries[place as usize] = *summary;
                    Simd::widest().summarize(&batch, &mut keep).unwrap();
                    let is_summed = seed % 3 > 0;
                    Executor::Thread(&Simd::widest())
                        .evaluate(&batch, is_summed, &mut round.results)
                        .unwrap();
                    credit(&round, &summaries, &[], root, round.from_root.clone(), &mut gains);
                    round.back_up(root, position.to_move());
                }
                check_below(&pool, root, &gains);
            },
        );
    }
}

fn check_below(pool: &Pool, id: NodeId, gains: &Gains) {
    let (node, mut fresh) = (pool.lock(id), Node::unused());
    fresh.reset(node.position);
    fresh.expand();
    for (edge, link) in node.links.iter().enumerate() {
        assert_eq!(node.sums(edge).is_some(), fresh.sums(edge).is_some());
        let Some((now, before)) = node.sums(edge).zip(fresh.sums(edge)) else { continue };
        let gain = gains.get(&(id, edge)).copied().unwrap_or_default();
        let is_right = (0..5).all(|place| (now[place] - before[place] - gain[place]).abs() < 0.01);
        assert!(is_right, "edge {edge}: {before:?} and {gain:?} made {now:?}");
        if let Some(child) = link.node() {
            check_below(pool, child, gains);
        }
    }
}
