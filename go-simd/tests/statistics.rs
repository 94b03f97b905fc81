//! Playouts from the empty board have the statistics that an independent plain program measured.

use go_core::{Backend, Batch, Color, Job, Policy, Position, Size};
use go_simd::Threaded;

/// The other program's figures. Each mean comes with its standard deviation.
struct Reference {
    games: u64,
    moves: (f64, f64),
    score: (f64, f64),
    black_wins: f64,
}

fn check(size: Size, policy: Policy, reference: Reference) {
    let jobs = [Job::new(Position::new(size), reference.games)];
    let batch = Batch::new(&jobs).unwrap().with_policy(policy);
    let totals = Threaded::default().run_one(&batch).unwrap();
    let wins = reference.black_wins;
    for (name, measured, (mean, deviation)) in [
        ("moves", totals.mean_moves(), reference.moves),
        ("score", totals.mean_balance(), reference.score),
        ("wins", totals.win_rate(Color::Black), (wins, (wins * (1.0 - wins)).sqrt())),
    ] {
        // Both samples have the same size, and each has its error.
        let standard_error = deviation * (2.0 / reference.games as f64).sqrt();
        assert!((measured - mean).abs() < 3.5 * standard_error, "{name}: {measured}, not {mean}");
    }
}

#[test]
fn uniform_on_9x9() {
    let reference = Reference {
        games: 1_000_000,
        moves: (111.06, 16.0),
        score: (2.18, 39.1),
        black_wins: 0.4212,
    };
    check(Size::NINE, Policy::Uniform, reference);
}

#[test]
fn liberty_on_9x9() {
    let reference = Reference {
        games: 500_000,
        moves: (143.03, 36.3),
        score: (1.67, 52.2),
        black_wins: 0.4265,
    };
    check(Size::NINE, Policy::Liberty, reference);
}

#[test]
fn uniform_on_13x13() {
    let reference = Reference {
        games: 200_000,
        moves: (219.38, 19.8),
        score: (1.97, 50.2),
        black_wins: 0.4441,
    };
    check(Size::THIRTEEN, Policy::Uniform, reference);
}

#[test]
fn uniform_on_19x19() {
    let reference =
        Reference { games: 20_000, moves: (455.06, 27.5), score: (1.54, 68.7), black_wins: 0.4586 };
    check(Size::NINETEEN, Policy::Uniform, reference);
}
