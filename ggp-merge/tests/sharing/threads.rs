//! Teams on threads that share their trees, or do jobs.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::mpsc;
use std::time::Duration;

use ggp_merge::{Key, Progress, Returned, SearchError, Task, Team};

use crate::toy::Toy;

/// For each of four searches of 400 visits: its exchanges, and the others' visits that it knew at the end.
fn heard(is_sharing: bool) -> BTreeMap<u64, (u64, u64)> {
    let (sender, results) = mpsc::channel();
    let mut search = move |task: &Task, progress: &Progress| {
        let mut tree = Toy::<10>::default();
        for visits in 1..=task.visits.unwrap() {
            tree.play(&[0], 1);
            progress.share(visits, &mut tree);
        }
        sender.send((
            task.seed,
            (progress.exchanges(), tree.others.values().map(|totals| totals.0).sum()),
        ))?;
        Ok(vec![(0, 400, 400).into()])
    };
    let mut team = Team::new().with_sharing(is_sharing).with_helpers(vec![search.clone(); 3]);
    assert_eq!(
        team.search(&mut search, &Task::new([]).with_visits(400), [Key(0)]).unwrap().visits(),
        1600
    );
    results.try_iter().collect()
}

#[test]
fn counted_searches_hear_of_most_of_each_others_visits_and_repeat() {
    let first = heard(true);
    assert!(
        first.len() == 4
            && first
                .values()
                .all(|&(exchanges, visits)| exchanges > 10 && (1000..1200).contains(&visits)),
        "{first:?}"
    );
    assert!((0..10).all(|_| heard(true) == first));
    assert!(heard(false).values().all(|&one| one == (0, 0)));
}

#[test]
fn a_search_that_never_shares_or_fails_holds_no_one_up() {
    let mut sharing = |_: &Task, progress: &Progress| {
        (0..100).for_each(|visits| progress.share(visits, &mut Toy::<1>::default()));
        Ok(vec![(0, 1, 1).into()])
    };
    let silent = |_: &Task, _: &Progress| Ok(vec![(0, 1, 1).into()]);
    let failing = |_: &Task, _: &Progress| Err("out of order".into());
    let mut team =
        Team::new().with_helpers([silent]).with_helpers([failing]).with_helpers([sharing]);
    assert_eq!(
        team.search(&mut sharing, &Task::new([]).with_visits(100), [Key(0)]).unwrap().workers(),
        3
    );
}

#[test]
fn every_job_comes_back_once_though_workers_lie_fail_or_are_late() {
    type Work = fn(u8) -> Result<u8, SearchError>;
    let helper = |work: Work| {
        move |_: &Task, progress: &Progress| {
            progress
                .serve_jobs(NonZeroUsize::MIN, |job| Ok(vec![work(job[0])?]))
                .map(|()| Vec::new())
        }
    };
    let works: [Work; 4] = [
        |job| Ok((std::thread::sleep(Duration::from_millis(2)), !job).1),
        Ok,
        |job| if job < 20 { Ok(!job) } else { Err("out of order".into()) },
        |job| {
            Ok((std::thread::sleep(Duration::from_millis(if job < 20 { 2 } else { 400 })), !job).1)
        },
    ];
    let (sender, warnings) = mpsc::channel();
    let team = Team::new().with_warnings(move |warning| sender.send(warning.to_string()).unwrap());
    let mut own = |_: &Task, progress: &Progress| {
        let (mut dispatcher, mut left, mut done, mut lost) =
            (progress.jobs().dispatcher(), Vec::from_iter((0..250).rev()), Vec::new(), 0);
        while !left.is_empty() || dispatcher.pending() > 0 {
            while dispatcher.send(None, || left.pop().map(|job: u8| (vec![job], job))) {}
            let read = |job: &mut u8, answer: &[u8]| {
                if answer == [!*job] { Ok(()) } else { Err("a lie".into()) }
            };
            match dispatcher.receive(Duration::from_millis(5), read) {
                Some(Returned::Answered(job)) => done.push(job),
                Some(Returned::Lost(job)) => (lost, ()) = (lost + 1, left.push(job)),
                None => {}
            }
        }
        done.sort_unstable();
        assert!(done == Vec::from_iter(0..250) && lost >= 3 && dispatcher.finish().is_empty());
        Ok(Vec::new())
    };
    team.with_helpers(works.map(helper)).search(&mut own, &Task::new([]), []).unwrap();
    let warnings = Vec::from_iter(warnings.try_iter());
    assert!(
        matches!(&warnings[..], [one, two] if one.ends_with("a lie") && two.ends_with("out of order")),
        "{warnings:?}"
    );
}
