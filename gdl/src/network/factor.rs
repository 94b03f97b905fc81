//! Turns the bodies of a sentence's ground rules into few gates.
//!
//! ```text
//! a·x + a·y + b·x + b·y   =   a·(x + y) + b·(x + y)   =   (a + b)·(x + y)
//! ```

use rustc_hash::FxHashMap;

use super::circuit::{Circuit, Wire};
use crate::{Budget, Error};

/// The greatest depth to which common factors are nested.
const MAX_DEPTH: u32 = 12;

/// Fewer products than this are factored too quickly to be worth checking the budget.
const MIN_CHECKED_PRODUCTS: usize = 256;

/// The sum of products, each as [`product`](super::circuit::product) returns it.
pub(super) fn sum(
    circuit: &mut Circuit,
    mut products: Vec<Vec<Wire>>,
    budget: &Budget,
) -> Result<Wire, Error> {
    products.sort_unstable();
    products.dedup();
    factor(circuit, products, MAX_DEPTH, budget)
}

fn factor(
    circuit: &mut Circuit,
    products: Vec<Vec<Wire>>,
    depth: u32,
    budget: &Budget,
) -> Result<Wire, Error> {
    if products.iter().any(Vec::is_empty) {
        return Ok(Wire::TRUE);
    }
    if products.len() >= MIN_CHECKED_PRODUCTS {
        budget.check(circuit.bytes())?;
    }
    if products.len() == 1 || depth == 0 {
        let terms = Vec::from_iter(products.into_iter().map(|product| circuit.and(product)));
        return Ok(circuit.or(terms));
    }
    let mut counts = FxHashMap::<Wire, u32>::default();
    products.iter().flatten().for_each(|&wire| *counts.entry(wire).or_default() += 1);
    // Group the products by their most common factor.
    let mut split = Vec::from_iter(products.into_iter().map(|mut product| {
        let commonest = (0..product.len()).max_by_key(|&index| counts[&product[index]]);
        (product.remove(commonest.unwrap_or(0)), product)
    }));
    split.sort_by_key(|&(common, _)| common);

    let (mut terms, mut shared) = (Vec::new(), Vec::new());
    for group in split.chunk_by_mut(|one, other| one.0 == other.0) {
        if let [(common, rest)] = group {
            terms.push(circuit.and(rest.iter().copied().chain([*common])));
        } else {
            let rests = group.iter_mut().map(|(_, rest)| std::mem::take(rest)).collect();
            shared.push((factor(circuit, rests, depth - 1, budget)?, group[0].0));
        }
    }
    shared.sort_unstable();
    for group in shared.chunk_by(|one, other| one.0 == other.0) {
        let any = circuit.or(group.iter().map(|&(_, common)| common));
        terms.push(circuit.and([any, group[0].0]));
    }
    Ok(circuit.or(terms))
}
