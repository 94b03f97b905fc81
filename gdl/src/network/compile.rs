//! Cuts a circuit into programs, and allocates a slot for each node. Slots are reused, so that they
//! stay in the CPU's cache.

use super::circuit::{Circuit, FAN_IN, Node, Wire};
use super::program::{Gate, Program, Shape, Stage};

/// The last use of a node whose slot is never freed.
const NEVER_FREED: u32 = u32::MAX;

/// How many gates are sorted together. Their words fit in the first-level cache.
const BLOCK_GATES: usize = 256;

pub(super) struct Compiler<'a> {
    circuit: &'a Circuit,
    /// Whether a node's value is already computed when the next program starts.
    is_given: Vec<bool>,
    /// Each node's slot. An input's slot is its own number.
    slots: Vec<u32>,
    free: Vec<u32>,
    pub(super) slot_count: usize,
}

impl<'a> Compiler<'a> {
    pub(super) fn new(circuit: &'a Circuit) -> Self {
        let is_given = Vec::from_iter(circuit.nodes.iter().map(|node| matches!(node, Node::Input)));
        let slot_count = is_given.iter().filter(|&&is_input| is_input).count();
        let slots = (0..circuit.nodes.len() as u32).collect();
        Self { circuit, is_given, slots, free: Vec::new(), slot_count }
    }

    /// Compiles `first`, and then two programs that may each run any number of times after it. Each
    /// output wire is rewritten to name its slot.
    pub(super) fn programs(
        &mut self,
        first: &mut [&mut Wire],
        later: [&mut [&mut Wire]; 2],
    ) -> [Program; 3] {
        let own = self.cone(first);
        own.iter().for_each(|&node| self.is_given[node] = true);
        let [second, third] = later.map(|outputs| (self.cone(outputs), outputs));
        let mut kept = Vec::new();
        for (cone, outputs) in [&second, &third] {
            kept.extend(outputs.iter().map(|output| **output));
            kept.extend(cone.iter().flat_map(|&node| self.circuit.nodes[node].inputs()));
        }
        [
            self.program(own, first, &kept),
            self.program(second.0, second.1, &[]),
            self.program(third.0, third.1, &[]),
        ]
    }

    /// The cone of influence of the outputs, in order, without the nodes that are already computed.
    fn cone(&self, outputs: &[&mut Wire]) -> Vec<usize> {
        let (mut is_seen, mut cone) = (self.is_given.clone(), Vec::new());
        let mut waiting = Vec::from_iter(outputs.iter().map(|output| output.node()));
        while let Some(node) = waiting.pop() {
            if !std::mem::replace(&mut is_seen[node], true) {
                cone.push(node);
                waiting.extend(self.circuit.nodes[node].inputs().iter().map(|wire| wire.node()));
            }
        }
        cone.sort_unstable();
        cone
    }

    /// A node's stage. Odd stages are loops, and even stages lie between them.
    fn stage(&self, node: usize) -> usize {
        let loops = &self.circuit.loops;
        let before = loops.partition_point(|one| one.end <= node);
        2 * before + usize::from(loops.get(before).is_some_and(|one| one.contains(&node)))
    }

    fn shape(&self, node: usize) -> Shape {
        let inputs = self.circuit.nodes[node].inputs();
        (inputs.len() as u8, inputs.iter().filter(|wire| wire.is_negated()).count() as u8)
    }

    fn program(
        &mut self,
        mut cone: Vec<usize>,
        outputs: &mut [&mut Wire],
        kept: &[Wire],
    ) -> Program {
        let nodes = &self.circuit.nodes;
        // Gates of one level and shape run together. Sorting only within blocks keeps a gate near
        // those that read it, so that a large network still finds most inputs in the cache.
        let mut levels = vec![0_u32; nodes.len()];
        for block in cone.chunks_mut(BLOCK_GATES) {
            for &node in block.iter().filter(|&&node| matches!(nodes[node], Node::And(_))) {
                let inputs = nodes[node].inputs().iter();
                levels[node] = 1 + inputs.map(|wire| levels[wire.node()]).fold(0, u32::max);
            }
            block.sort_by_cached_key(|&node| (self.stage(node), levels[node], self.shape(node)));
            block.iter().for_each(|&node| levels[node] = 0);
        }

        // What a loop reads must last through all its passes.
        let mut last_uses = vec![NEVER_FREED; nodes.len()];
        cone.iter().for_each(|&node| last_uses[node] = 0);
        for (&node, position) in cone.iter().zip(1..) {
            let last = if self.stage(node) % 2 == 1 { NEVER_FREED } else { position };
            for input in nodes[node].inputs() {
                last_uses[input.node()] = last_uses[input.node()].max(last);
            }
        }
        let lasting = outputs.iter().map(|output| &**output).chain(kept);
        lasting.for_each(|wire| last_uses[wire.node()] = NEVER_FREED);

        for (&node, position) in cone.iter().zip(1..) {
            self.slots[node] = self.free.pop().unwrap_or_else(|| {
                self.slot_count += 1;
                self.slot_count as u32 - 1
            });
            for input in nodes[node].inputs().iter().map(|wire| wire.node()) {
                if last_uses[input] == position {
                    last_uses[input] = NEVER_FREED;
                    self.free.push(self.slots[input]);
                }
            }
        }
        outputs.iter_mut().for_each(|output| **output = self.placed(**output));
        let stages = cone.chunk_by(|&one, &other| self.stage(one) == self.stage(other));
        Program::new(stages.map(|nodes| self.write(nodes)).collect())
    }

    fn placed(&self, wire: Wire) -> Wire {
        Wire::from(self.slots[wire.node()] as usize).negated_if(wire.is_negated())
    }

    fn write(&self, nodes: &[usize]) -> Stage {
        let mut stage = Stage::default();
        for &node in nodes {
            let (output, mut inputs) = (self.slots[node], [0; FAN_IN]);
            match self.circuit.nodes[node] {
                Node::Input => {}
                Node::Feedback(wire) => stage.feedbacks.push((output as usize, self.placed(wire))),
                Node::And(mut wires) => {
                    wires.sort_by_key(|wire| !wire.is_negated());
                    inputs
                        .iter_mut()
                        .zip(wires)
                        .for_each(|(slot, wire)| *slot = self.slots[wire.node()]);
                    stage.gates.push(Gate { output, inputs });
                    match stage.runs.last_mut() {
                        Some((shape, count)) if *shape == self.shape(node) => *count += 1,
                        _ => stage.runs.push((self.shape(node), 1)),
                    }
                }
            }
        }
        stage
    }
}
