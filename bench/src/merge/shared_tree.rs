//! The design that the report gave up: one tree for all nodes, kept on the server.
//!
//! It is plain UCT, with the same code over a tree in memory and a tree on Redis. The second reads a
//! node in one round trip, and writes a whole path in one more.

use std::collections::HashMap;
use std::time::Instant;

use go_core::{Backend, Batch, Color, Job, Move, Policy, Position, Scalar, Size};
use test_redis::redis::{Connection, cmd, pipe};

const PLAYOUTS: u64 = 2000;

/// A node is a map from `2 * move` to its visits, and from `2 * move + 1` to its wins.
type Node = HashMap<u32, u32>;

pub(super) trait Tree {
    fn clear(&mut self) -> anyhow::Result<()>;
    /// The node after `path`.
    fn read(&mut self, path: &[u8]) -> anyhow::Result<Node>;
    /// For each `(depth, field)`, adds 1 to that field of the node after `depth` moves of `path`.
    fn add(&mut self, path: &[u8], fields: &[(usize, u32)]) -> anyhow::Result<()>;
}

pub(super) type Local = HashMap<Vec<u8>, Node>;

impl Tree for Local {
    fn clear(&mut self) -> anyhow::Result<()> {
        HashMap::clear(self);
        Ok(())
    }

    fn read(&mut self, path: &[u8]) -> anyhow::Result<Node> {
        Ok(self.get(path).cloned().unwrap_or_default())
    }

    fn add(&mut self, path: &[u8], fields: &[(usize, u32)]) -> anyhow::Result<()> {
        for &(depth, field) in fields {
            *self.entry(path[..depth].into()).or_default().entry(field).or_default() += 1;
        }
        Ok(())
    }
}

impl Tree for Connection {
    fn clear(&mut self) -> anyhow::Result<()> {
        Ok(cmd("FLUSHDB").exec(self)?)
    }

    fn read(&mut self, path: &[u8]) -> anyhow::Result<Node> {
        Ok(cmd("HGETALL").arg(path).query(self)?)
    }

    fn add(&mut self, path: &[u8], fields: &[(usize, u32)]) -> anyhow::Result<()> {
        let mut commands = pipe();
        for &(depth, field) in fields {
            commands.cmd("HINCRBY").arg(&path[..depth]).arg(field).arg(1);
        }
        Ok(commands.exec(self)?)
    }
}

/// Playouts a second, from the empty board.
pub(super) fn rate(tree: &mut impl Tree) -> anyhow::Result<f64> {
    tree.clear()?;
    let start = Instant::now();
    (0..PLAYOUTS).try_for_each(|index| iterate(tree, index))?;
    Ok(PLAYOUTS as f64 / start.elapsed().as_secs_f64())
}

fn iterate(tree: &mut impl Tree, index: u64) -> anyhow::Result<()> {
    let (mut position, mut path) = (Position::new(Size::NINE), Vec::new());
    loop {
        let node = tree.read(&path)?;
        let count = |field| f64::from(node.get(&field).copied().unwrap_or(0));
        let all = f64::from(
            node.iter().filter(|(field, _)| *field % 2 == 0).map(|(_, visits)| visits).sum::<u32>(),
        );
        let ucb = |edge: u32| match count(2 * edge) {
            0.0 => f64::INFINITY,
            visits => count(2 * edge + 1) / visits + (0.5 * all.ln() / visits).sqrt(),
        };
        let legal = position.legal_points();
        let edges = (0..).zip(Size::NINE.points()).filter(|&(_, point)| legal.contains(point));
        let scored = edges.map(|(edge, point)| (ucb(edge), edge, point));
        let Some((ucb, edge, point)) = scored.max_by(|one, other| one.0.total_cmp(&other.0)) else {
            break;
        };
        position.play(Move::Play(point))?;
        path.push(edge as u8);
        if ucb.is_infinite() {
            break;
        }
    }
    let jobs = [Job::new(position, 1)];
    let totals =
        Scalar.run_one(&Batch::new(&jobs)?.with_policy(Policy::Uniform).with_first_index(index))?;
    let mut fields = Vec::new();
    for (depth, &edge) in path.iter().enumerate() {
        let has_won = totals.wins(Color::BOTH[depth % 2]) > 0;
        fields.extend((0..=u32::from(has_won)).map(|kind| (depth, 2 * u32::from(edge) + kind)));
    }
    tree.add(&path, &fields)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs Redis"]
    fn both_trees_grow_alike() {
        let server = test_redis::Server::start(&[]).unwrap();
        let (mut local, mut remote) = (Local::default(), server.connect().unwrap());
        for index in 0..300 {
            iterate(&mut local, index).and_then(|()| iterate(&mut remote, index)).unwrap();
        }
        assert!(
            local.len() > 10
                && local.iter().all(|(path, node)| remote.read(path).unwrap() == *node)
        );
    }
}
