//! Adjacency lists, and the strongly connected components of a graph.

use crate::budget::bytes_of;

/// A list for each node, all in one allocation: compressed sparse rows.
#[derive(Clone, Debug)]
pub(crate) struct AdjacencyLists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl AdjacencyLists {
    /// From pairs of a number below `count` and an item. Items keep their order.
    pub(crate) fn new(count: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0_u32; count + 2];
        pairs.clone().for_each(|(number, _)| starts[number as usize + 2] += 1);
        (2..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut items = vec![0; starts[count + 1] as usize];
        for (number, item) in pairs {
            let next = &mut starts[number as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        }
        starts.pop();
        Self { starts, items }
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn get(&self, number: u32) -> &[u32] {
        let number = number as usize;
        &self.items[self.starts[number] as usize..self.starts[number + 1] as usize]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.len() as u32).map(|number| self.get(number))
    }

    pub(crate) fn bytes(&self) -> usize {
        bytes_of(&self.starts) + bytes_of(&self.items)
    }

    /// The strongly connected components that `roots` reach, by Tarjan's algorithm with an explicit
    /// stack. Each component comes after all that it points to, and its nodes are in depth-first
    /// postorder.
    pub(crate) fn components(&self, roots: impl IntoIterator<Item = u32>) -> Self {
        const IN_COMPONENT: u32 = u32::MAX;
        // A node's preorder number, and later its low link. 0 means that it has not been visited.
        let mut low_link = vec![0; self.len()];
        let (mut stack, mut finished, mut count) = (Vec::new(), Vec::new(), 0);
        let mut found = Self { starts: vec![0], items: Vec::new() };
        for root in roots {
            let mut entering = (low_link[root as usize] == 0).then_some(root);
            loop {
                if let Some(node) = entering.take() {
                    count += 1;
                    low_link[node as usize] = count;
                    stack.push((node, count, self.get(node), finished.len()));
                }
                let Some((node, number, targets, first)) = stack.last_mut() else { break };
                let node = *node as usize;
                match targets.split_first() {
                    Some((&target, _)) if low_link[target as usize] == 0 => entering = Some(target),
                    Some((&target, rest)) => {
                        low_link[node] = low_link[node].min(low_link[target as usize]);
                        *targets = rest;
                    }
                    None => {
                        finished.push(node as u32);
                        if low_link[node] == *number {
                            finished[*first..]
                                .iter()
                                .for_each(|&one| low_link[one as usize] = IN_COMPONENT);
                            found.items.extend(finished.drain(*first..));
                            found.starts.push(found.items.len() as u32);
                        }
                        stack.pop();
                    }
                }
            }
        }
        found
    }
}
