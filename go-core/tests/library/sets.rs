//! A `PointSet` behaves as an ordinary set does.

use std::collections::BTreeSet;

use go_core::{Point, PointSet, Size};
use go_oracle::arbitrary::for_all;
use proptest::{collection::btree_set, prelude::*};

use crate::boundary_sizes;

#[test]
fn every_operation_equals_a_tree_sets() {
    let points = || {
        btree_set((0..19_usize, 0..19_usize).prop_map(|(x, y)| Point::new(x, y).unwrap()), 0..200)
    };
    for size in boundary_sizes() {
        for_all(1, 4, (points(), points()), |(one, other)| {
            let [a, b] =
                [&one, &other].map(|points| PointSet::from_points(size, points.iter().copied()));
            let all = BTreeSet::from_iter(size.points());
            let (mut one, other) = (&one & &all, &other & &all);
            let is_near = |point: &&Point| point.neighbors(size).any(|next| one.contains(&next));
            let near = all.iter().filter(is_near).copied().collect();
            for (set, expected) in [
                (a & b, &one & &other),
                (a | b, &one | &other),
                (a ^ b, &one ^ &other),
                (a - b, &one - &other),
                (!a, &all - &one),
                (a.neighbors(), near),
            ] {
                assert_eq!(Vec::from_iter(&set), Vec::from_iter(expected.iter().copied()));
                assert_eq!(
                    (set.len(), set.iter().len(), set.is_empty()),
                    (expected.len(), expected.len(), expected.is_empty())
                );
                assert!(
                    Size::MAX
                        .points()
                        .all(|point| set.contains(point) == expected.contains(&point))
                );
            }
            for row in 0..40 {
                let in_row = one.iter().filter(|point| point.row() == row);
                assert_eq!(a.row(row), in_row.map(|point| 1 << point.column()).sum());
            }
            assert_eq!(PointSet::from_rows(size, |row| a.row(row) | u32::MAX << size.get()), a);

            let mut fewer = a;
            for point in Size::MAX.points().step_by(3) {
                fewer.remove(point);
                fewer.insert(Point::new(0, 0).unwrap());
                one.remove(&point);
            }
            one.insert(Point::new(0, 0).unwrap());
            assert!(fewer.into_iter().eq(one));
        });
    }
}

#[test]
fn equal_words_do_not_cancel() {
    let points = [0, 4].map(|row| Point::new(0, row).unwrap());
    assert!(!PointSet::from_points(Size::NINE, points).is_empty());
}

#[test]
fn a_set_prints_its_points() {
    let set = PointSet::full(Size::MIN);
    assert_eq!([set.to_string(), format!("{set:?}")], ["A1 B1 A2 B2", "{A1 B1 A2 B2}"]);
}
