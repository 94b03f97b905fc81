//! Stratification: groups the relations that depend on each other, and orders the groups.

use super::syntax::{Relation, RelationId, Scope};
use crate::graph::AdjacencyLists;

/// Sets every relation's stratum and scope, from pairs of a relation and one that it needs. Returns
/// the relations of each stratum.
pub(super) fn assign(
    relations: &mut [Relation],
    needs: impl Iterator<Item = (RelationId, RelationId)> + Clone,
) -> AdjacencyLists {
    let needs = AdjacencyLists::new(relations.len(), needs.map(|(user, used)| (user.0, used.0)));
    let strata = needs.components();
    relations[RelationId::TRUE.index()].scope = Scope::State;
    relations[RelationId::DOES.index()].scope = Scope::Move;
    for (stratum, members) in strata.iter().enumerate() {
        let used = members.iter().flat_map(|&member| needs.get(member)).chain(members);
        let scope = used.map(|&one| relations[one as usize].scope).fold(Scope::Game, Scope::max);
        for &member in members {
            let relation = &mut relations[member as usize];
            (relation.scope, relation.stratum) = (scope, stratum as u32);
        }
    }
    strata
}

/// Calls [`assign`] with what the relations' rules need.
pub(crate) fn assign_by_rules(relations: &mut [Relation]) -> AdjacencyLists {
    let rules = relations.iter().flat_map(|relation| &relation.rules);
    let needs =
        rules.flat_map(|rule| rule.sentences().map(|used| (rule.head.relation, used.relation)));
    let needs = Vec::from_iter(needs);
    assign(relations, needs.iter().copied())
}
