//! A team on threads, and the examples.

use std::collections::BTreeSet;
use std::sync::mpsc;
use std::time::Duration;

use ggp_merge::{Key, Progress, Rule, Task, Team};
use similar::{ChangeTag, TextDiff};

#[test]
fn the_examples_differ_by_no_more_lines_than_the_readme_says() {
    let changed = |after| {
        let diff = TextDiff::from_lines(include_str!("../examples/before.rs"), after);
        diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal).count()
    };
    assert_eq!(changed(include_str!("../examples/after.rs")), 11);
    assert_eq!(changed(include_str!("../examples/after_on_a_cluster.rs")), 15);
}

#[test]
fn every_search_gets_a_seed_of_its_own_and_is_stopped_on_time() {
    let mut search = |task: &Task, progress: &Progress| {
        while progress.go_on(|| unreachable!("threads publish only at the end")) {}
        Ok(vec![(0, 1, task.seed).into()])
    };
    let mut team = Team::new().with_helpers([search; 3]);
    let mut seeds = BTreeSet::new();
    for seed in [0, 1, 2, 3, 0] {
        let task = Task::new([]).with_time(Duration::from_millis(1)).with_seed(seed);
        let level = team.search(&mut search, &task, [Key(0)]).unwrap();
        seeds.extend(level.snapshots().map(|snapshot| snapshot.children()[0].reward));
    }
    assert_eq!(seeds.len(), 16);
}

#[test]
fn a_helper_that_fails_or_names_an_illegal_move_costs_one_warning() {
    let naming = |key| move |_: &Task, _: &Progress| Ok(vec![(key, 5, 0).into()]);
    let failing = |_: &Task, _: &Progress| Err("out of order".into());
    let (sender, warnings) = mpsc::channel();
    let team = Team::new().with_helpers([naming(9), naming(2), naming(2)]).with_helpers([failing]);
    let mut team = team.with_warnings(move |warning| sender.send(warning.to_string()).unwrap());
    for _ in 0..3 {
        let level = team.search(&mut naming(1), &Task::new([]), [Key(1), Key(2)]).unwrap();
        assert_eq!((level.workers(), level.decide(Rule::Visits)), (3, Some(Key(2))));
    }
    let warnings: Vec<_> = warnings.try_iter().collect();
    assert!(
        matches!(&warnings[..], [one, two] if one.contains("illegal move") && two.ends_with("out of order"))
    );
    assert_eq!(
        team.search(&mut { failing }, &Task::new([]), []).unwrap_err().to_string(),
        "out of order"
    );
}
