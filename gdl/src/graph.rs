//! Lists by number, and the strongly connected components of a graph made of them.

use crate::budget::bytes_of;

/// A list for each number, all in one allocation.
#[derive(Clone, Debug)]
pub(crate) struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    /// From pairs of a number below `count` and an item. Items keep their order.
    pub(crate) fn new(count: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0_u32; count + 2];
        pairs.clone().for_each(|(number, _)| starts[number as usize + 2] += 1);
        (2..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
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

    /// Takes each list as the nodes that its number points to, and returns the components that
    /// `roots` reach. Each comes after all that it points to, and its nodes are in the order that
    /// a depth-first walk leaves them. This is Tarjan's algorithm, on a stack of its own.
    pub(crate) fn components(&self, roots: impl IntoIterator<Item = u32>) -> Self {
        const PLACED: u32 = u32::MAX;
        // A node's number in the walk, and then the lowest that it reaches; 0 before the walk.
        let mut lowest = vec![0; self.len()];
        let (mut walk, mut left, mut count) = (Vec::new(), Vec::new(), 0);
        let mut found = Self { starts: vec![0], items: Vec::new() };
        for root in roots {
            let mut entering = (lowest[root as usize] == 0).then_some(root);
            loop {
                if let Some(node) = entering.take() {
                    count += 1;
                    lowest[node as usize] = count;
                    walk.push((node, count, self.get(node), left.len()));
                }
                let Some((node, number, targets, first)) = walk.last_mut() else { break };
                let node = *node as usize;
                match targets.split_first() {
                    Some((&target, _)) if lowest[target as usize] == 0 => entering = Some(target),
                    Some((&target, rest)) => {
                        lowest[node] = lowest[node].min(lowest[target as usize]);
                        *targets = rest;
                    }
                    None => {
                        left.push(node as u32);
                        if lowest[node] == *number {
                            left[*first..].iter().for_each(|&one| lowest[one as usize] = PLACED);
                            found.items.extend(left.drain(*first..));
                            found.starts.push(found.items.len() as u32);
                        }
                        walk.pop();
                    }
                }
            }
        }
        found
    }
}
