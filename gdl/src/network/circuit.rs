//! An and-inverter graph, simplified as it is built. Structural hashing makes equal gates one.

use std::ops::{Not, Range};

use rustc_hash::FxHashMap;

use crate::budget::{bytes_of, bytes_of_table};

/// The most inputs of a gate.
pub(crate) const FAN_IN: usize = 4;

/// `2 * node + is_negated`. In a compiled program, a slot takes the place of the node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Wire(u32);

impl Wire {
    pub(crate) const TRUE: Self = Self(0);
    pub(crate) const FALSE: Self = Self(1);

    pub(crate) fn from(node: usize) -> Self {
        Self((node as u32) << 1)
    }

    pub(crate) fn node(self) -> usize {
        self.0 as usize >> 1
    }

    pub(crate) fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub(crate) fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }
}

impl Not for Wire {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

/// A node comes after its inputs, unless it is a feedback.
#[derive(Clone, Copy, Debug)]
pub(super) enum Node {
    /// The constant, then the facts, then each role's moves.
    Input,
    /// Inputs that it does not use are [`Wire::TRUE`], and come last.
    And([Wire; FAN_IN]),
    /// False in a loop's first pass, and afterwards the value that this later wire had in the
    /// previous pass.
    Feedback(Wire),
}

impl Node {
    pub(super) fn inputs(&self) -> &[Wire] {
        match self {
            Self::Input => &[],
            Self::And(inputs) => {
                &inputs[..inputs.iter().take_while(|&&one| one != Wire::TRUE).count()]
            }
            Self::Feedback(wire) => std::slice::from_ref(wire),
        }
    }
}

#[derive(Debug)]
pub(super) struct Circuit {
    pub(super) nodes: Vec<Node>,
    /// The nodes of each loop, in order.
    pub(super) loops: Vec<Range<usize>>,
    /// The nodes of each role's moves, just one of which is true.
    pub(super) moves: Vec<Range<usize>>,
    gates: FxHashMap<[Wire; FAN_IN], Wire>,
}

impl Circuit {
    pub(super) fn new(facts: usize, moves: impl Iterator<Item = usize>) -> Self {
        let mut inputs = 1 + facts;
        let moves = Vec::from_iter(moves.map(|count| {
            inputs += count;
            inputs - count..inputs
        }));
        Self {
            nodes: vec![Node::Input; inputs],
            loops: Vec::new(),
            moves,
            gates: Default::default(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        bytes_of(&self.nodes) + bytes_of_table::<([Wire; FAN_IN], Wire)>(self.gates.capacity())
    }

    pub(super) fn push(&mut self, node: Node) -> Wire {
        self.nodes.push(node);
        Wire::from(self.nodes.len() - 1)
    }

    /// A buffer: a new gate that has the value of `wire`.
    pub(super) fn copy(&mut self, wire: Wire) -> Wire {
        self.push(Node::And([wire, wire, Wire::TRUE, Wire::TRUE]))
    }

    pub(super) fn or(&mut self, inputs: impl IntoIterator<Item = Wire>) -> Wire {
        !self.and(inputs.into_iter().map(Wire::not))
    }

    pub(super) fn and(&mut self, inputs: impl IntoIterator<Item = Wire>) -> Wire {
        let Some(mut inputs) = product(inputs) else { return Wire::FALSE };
        if inputs.len() > 1 {
            let Some(shorter) = product(self.use_one_move_each(&inputs)) else {
                return Wire::FALSE;
            };
            inputs = shorter;
        }
        self.tree(inputs)
    }

    /// A role makes exactly one move. So "none of these" is "one of the others", which turns a frame
    /// rule's hundreds of moves that leave a cell alone into the few that touch it.
    fn use_one_move_each(&mut self, inputs: &[Wire]) -> Vec<Wire> {
        let mut shorter = Vec::with_capacity(inputs.len());
        let mut rest = inputs;
        while let Some(first) = rest.first() {
            let role = self.moves.partition_point(|own| own.end <= first.node());
            let own = self.moves.get(role).filter(|own| own.contains(&first.node())).cloned();
            let count =
                own.as_ref().map_or(1, |own| rest.partition_point(|one| one.node() < own.end));
            let (moves, later) = rest.split_at(count);
            let mut made = moves.iter().filter(|one| !one.is_negated());
            match (own, made.next(), made.next()) {
                (Some(_), Some(_), Some(_)) => return vec![Wire::FALSE],
                (Some(_), Some(&only), None) => shorter.push(only),
                (Some(own), None, _) if 2 * count > own.len() => {
                    let others = own.map(|node| !Wire::from(node));
                    let others = others.filter(|other| moves.binary_search(other).is_err());
                    shorter.push(!self.tree(others.collect()));
                }
                _ => shorter.extend(moves),
            }
            rest = later;
        }
        shorter
    }

    fn tree(&mut self, mut inputs: Vec<Wire>) -> Wire {
        while inputs.len() > 1 {
            inputs = inputs.chunks(FAN_IN).map(|chunk| self.gate(chunk)).collect();
        }
        inputs.pop().unwrap_or(Wire::TRUE)
    }

    fn gate(&mut self, wires: &[Wire]) -> Wire {
        if let [only] = wires {
            return *only;
        }
        let inputs = std::array::from_fn(|index| wires.get(index).copied().unwrap_or(Wire::TRUE));
        *self.gates.entry(inputs).or_insert_with(|| {
            self.nodes.push(Node::And(inputs));
            Wire::from(self.nodes.len() - 1)
        })
    }
}

/// Simplifies a conjunction: its factors sorted, without repeats or constants. `None` if it is
/// always false.
pub(super) fn product(factors: impl IntoIterator<Item = Wire>) -> Option<Vec<Wire>> {
    let mut factors = Vec::from_iter(factors.into_iter().filter(|&one| one != Wire::TRUE));
    factors.sort_unstable();
    factors.dedup();
    let is_false =
        factors.first() == Some(&Wire::FALSE) || factors.windows(2).any(|two| two[0] == !two[1]);
    (!is_false).then_some(factors)
}
