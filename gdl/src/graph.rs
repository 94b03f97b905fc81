//! Adjacency lists, and the strongly connected components of a graph.

use std::convert::Infallible;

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

    /// The strongly connected components of the whole graph, as [`find_components`] gives them.
    pub(crate) fn components(&self) -> Self {
        let mut listing = Listing(self, Self { starts: vec![0], items: Vec::new() });
        let Ok(()) = find_components(&mut listing, 0..self.len() as u32);
        listing.1
    }
}

/// A graph, and the components that have been found in it.
struct Listing<'a>(&'a AdjacencyLists, AdjacencyLists);

impl Graph for Listing<'_> {
    type Error = Infallible;

    fn open(&mut self, node: u32, targets: &mut Vec<u32>) -> Result<(), Infallible> {
        targets.extend(self.0.get(node));
        Ok(())
    }

    fn close(&mut self, members: &[u32]) -> Result<(), Infallible> {
        self.1.items.extend(members);
        self.1.starts.push(self.1.items.len() as u32);
        Ok(())
    }
}

/// A graph whose edges are found only as a search reaches them.
pub(crate) trait Graph {
    type Error;

    /// Appends the nodes that `node` points to. It is called once for each node.
    fn open(&mut self, node: u32, targets: &mut Vec<u32>) -> Result<(), Self::Error>;

    /// Takes a strongly connected component, after all that it points to. Its nodes are in
    /// depth-first postorder.
    fn close(&mut self, members: &[u32]) -> Result<(), Self::Error>;
}

/// Closes every component that `roots` reach, by Tarjan's algorithm with an explicit stack.
pub(crate) fn find_components<G: Graph>(
    graph: &mut G,
    roots: impl IntoIterator<Item = u32>,
) -> Result<(), G::Error> {
    const IN_COMPONENT: u32 = u32::MAX;
    // A node's preorder number, and later its low link. 0 means that it has not been visited.
    let mut low_link = Vec::new();
    let is_new = |low_link: &[u32], node| low_link.get(node as usize).is_none_or(|&link| link == 0);
    // `targets` has the edges that the nodes on the stack have still to follow, the next one last.
    let (mut stack, mut targets, mut finished, mut count) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for root in roots {
        let mut entering = is_new(&low_link, root).then_some(root);
        loop {
            if let Some(node) = entering.take() {
                count += 1;
                low_link.resize(low_link.len().max(node as usize + 1), 0);
                low_link[node as usize] = count;
                let first_target = targets.len();
                graph.open(node, &mut targets)?;
                targets[first_target..].reverse();
                stack.push((node as usize, count, first_target, finished.len()));
            }
            let Some(&(node, number, first_target, first)) = stack.last() else { break };
            match targets[first_target..].last() {
                Some(&target) if is_new(&low_link, target) => entering = Some(target),
                Some(&target) => {
                    low_link[node] = low_link[node].min(low_link[target as usize]);
                    targets.pop();
                }
                None => {
                    finished.push(node as u32);
                    if low_link[node] == number {
                        graph.close(&finished[first..])?;
                        finished
                            .drain(first..)
                            .for_each(|one| low_link[one as usize] = IN_COMPONENT);
                    }
                    stack.pop();
                }
            }
        }
    }
    Ok(())
}
