//! A copy of the record, with the findings added. Its main line, comments and variations stay.

use go_core::{Color, Size};
use go_sgf::{Collection, Node, NodeId, Replay};

use super::own_lines::{self, VARIATIONS};
use super::{Mistake, Played, Reviewed, words};
use crate::{Analysis, Variation};

/// A copy of `record` with a comment for each move of its review, and a variation for each mistake.
pub fn game(record: &Collection, size: Size, game: &[Reviewed]) -> Collection {
    let mut copy = record.clone();
    for Reviewed { analysis, played, .. } in game {
        let Some(Played { node, color, mistake, .. }) = played else { continue };
        let remark = |mistake: &Mistake| {
            format!("This move {}. Better: {}", words::cost(mistake), words::line(&mistake.better))
        };
        add_findings(&mut copy, *node, analysis, mistake.iter().map(remark));
        let Some(mistake) = mistake else { continue };
        // SGF allows a move only one verdict.
        if !has_any(copy.node(*node), &["BM", "DO", "IT", "TE"]) {
            copy.set(*node, "BM", ["1"]);
        }
        if let Some(parent) = fork_before(record.node(*node)) {
            add_variation(&mut copy, parent, size, *color, &mistake.better);
        }
    }
    copy
}

/// A copy of `record` with a comment and the best variations at the node that `replay` has come to.
pub fn position(
    record: &Collection,
    replay: &Replay<'_>,
    Reviewed { analysis, .. }: &Reviewed,
) -> Collection {
    let (mut copy, node, size) = (record.clone(), replay.node().id(), replay.game().size());
    let best = || analysis.variations.iter().take(VARIATIONS);
    let rate = |variation: &Variation| words::percent(variation.win_rate(Color::Black));
    add_findings(
        &mut copy,
        node,
        analysis,
        best().map(|one| format!("{}: {}", words::line(one), rate(one))),
    );
    // At the game's end, a variation would pass for more of the game.
    if let Some(parent) = replay.next_node().and_then(fork_before) {
        best().for_each(|one| add_variation(&mut copy, parent, size, analysis.color, one));
    }
    copy
}

/// Adds one paragraph to the node's comment, in place of an earlier review's.
fn add_findings(
    copy: &mut Collection,
    node: NodeId,
    analysis: &Analysis,
    more: impl Iterator<Item = String>,
) {
    let kept = own_lines::remove(&copy.node(node).text("C").unwrap_or_default());
    copy.set(node, "C", [kept]);
    let lines = [format!("Playout: {}", words::standing(analysis))].into_iter().chain(more);
    copy.add_comment(node, &Vec::from_iter(lines).join("\n"));
    // Sabaki draws its graph from this.
    copy.set(node, "SBKV", [format!("{:.2}", 100.0 * analysis.win_rate(Color::Black))]);
}

fn add_variation(
    copy: &mut Collection,
    parent: NodeId,
    size: Size,
    color: Color,
    variation: &Variation,
) {
    let comment = format!("Playout suggests {}.", variation.play);
    if copy.node(parent).children().any(|child| child.text("C").is_some_and(|old| old == comment)) {
        return;
    }
    let moves = [color, !color].into_iter().cycle().zip(variation.moves());
    if let Some(first) = copy.add_line(parent, size, moves) {
        copy.add_comment(first, &comment);
    }
}

/// The node whose position is the one just before the move in `node`, if there is one.
fn fork_before(node: Node<'_>) -> Option<NodeId> {
    let moves = node.values("B").chain(node.values("W")).count();
    node.parent().filter(|_| moves == 1 && !has_any(node, &["AB", "AW", "AE"])).map(Node::id)
}

fn has_any(node: Node<'_>, names: &[&str]) -> bool {
    node.properties().any(|property| names.contains(&property.name()))
}
