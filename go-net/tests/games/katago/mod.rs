//! Predictions equal KataGo's own, with the same network.
//!
//! `KATAGO_DIR` is where conda-forge's package is installed. `KATAGO_NETWORK` may name another file than
//! b6, and `KATAGO_SAMPLES` another count of positions for each size and kind.

mod program;
mod samples;

use std::collections::{BTreeMap, HashMap};
use std::{env, path::PathBuf};

use fastrand::Rng;
use go_core::{Komi, Size};
use go_net::{Network, Prediction, Query, Session};

use program::KataGo;
use samples::{KINDS, samples};

const B6: &str =
    "etc/conda/test-files/katago/0/cpp/tests/models/g170-b6c96-s175395328-d26788732.bin.gz";
const SHARE_TOLERANCE: f32 = 0.002;
const POINT_TOLERANCE: f32 = 0.02;

/// For each output: its name, how far it is from KataGo's, and how far it may be.
fn differences(
    ours: &Prediction,
    theirs: &HashMap<String, Vec<f32>>,
) -> Vec<(&'static str, f32, f32)> {
    let one = |name: &str| theirs[name][0];
    let policy = [&theirs["policy"][..], &theirs["policyPass"]].concat();
    assert_eq!((ours.policy.len(), ours.ownership.len()), (policy.len(), policy.len() - 1));
    let policy = ours.policy.iter().zip(policy).map(|(&ours, theirs)| match theirs.is_nan() {
        true => f32::from(ours != 0.0),
        false => (ours - theirs).abs(),
    });
    let ownership =
        ours.ownership.iter().zip(&theirs["whiteOwnership"]).map(|(a, b)| (a + b).abs());
    let root_mean_square = ours.score_mean.hypot(ours.score_stdev);
    // KataGo prints -1 for what a network lacks.
    let value_error = ours.shortterm_win_rate_error.map_or(-1.0, |error| 2.0 * error);
    let score_error = ours.shortterm_score_error.unwrap_or(-1.0);
    vec![
        ("policy", policy.fold(0.0, f32::max), SHARE_TOLERANCE),
        ("ownership", ownership.fold(0.0, f32::max), SHARE_TOLERANCE),
        ("win rate", ours.win_rate - one("whiteLoss") - one("noResult") / 2.0, SHARE_TOLERANCE),
        ("no result", ours.no_result - one("noResult"), SHARE_TOLERANCE),
        ("value error", value_error - one("shorttermWinlossError"), SHARE_TOLERANCE),
        ("lead", ours.lead + one("whiteLead"), POINT_TOLERANCE),
        ("score mean", ours.score_mean + one("whiteScoreSelfplay"), POINT_TOLERANCE),
        ("score spread", root_mean_square - one("whiteScoreSelfplaySq").sqrt(), POINT_TOLERANCE),
        ("score error", score_error - one("shorttermScoreError"), POINT_TOLERANCE),
    ]
}

#[test]
#[ignore = "needs KataGo"]
fn predictions_equal_katagos() {
    let folder = PathBuf::from(env::var_os("KATAGO_DIR").expect("KATAGO_DIR is set"));
    let file = env::var_os("KATAGO_NETWORK").map_or(folder.join(B6), PathBuf::from);
    let most = env::var("KATAGO_SAMPLES").map_or(6, |count| count.parse().unwrap());
    let mut katago = KataGo::start(&folder, &file);
    let mut session = Session::new(&Network::open(&file).unwrap());

    let mut rng = Rng::with_seed(1);
    let (mut counts, mut largest) = ([0; KINDS.len()], BTreeMap::new());
    for size in [2, 3, 4, 7, 9, 13, 19].map(|side| Size::new(side).unwrap()) {
        for (kind, game) in samples(size, most) {
            let halves = if rng.u8(..8) == 0 { rng.i16(-200..200) } else { rng.i16(-4..20) };
            let komi = Komi::new(f64::from(halves) / 2.0).unwrap();
            let ours = session.predict(Query::new(&game, komi)).unwrap();
            for (name, difference, tolerance) in differences(&ours, &katago.evaluate(&game, komi)) {
                assert!(
                    difference.abs() <= tolerance,
                    "the {name} is {difference} off, with {}, komi {komi} and {} rules: {:?}{:?}",
                    KINDS[kind],
                    game.rules(),
                    game.board(),
                    Vec::from_iter(game.moves()),
                );
                let most = largest.entry(name).or_insert(0.0);
                *most = difference.abs().max(*most);
            }
            counts[kind] += 1;
        }
    }
    for (kind, count) in KINDS.iter().zip(counts) {
        assert!(count >= most, "only {count} positions have {kind}");
    }
    println!("{} positions, largest differences {largest:?}", counts.iter().sum::<usize>());
}
