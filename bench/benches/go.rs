//! Criterion benchmarks of a flood fill, a move, a game's history and a playout.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput};
use go_core::{
    Backend, Batch, Color, Game, Generator, Job, LabelGrid, Move, PointSet, Policy, Position,
    Scalar, Size,
};
use go_simd::{Isa, Simd};

const SIZES: [Size; 3] = [Size::NINE, Size::THIRTEEN, Size::NINETEEN];

/// A random game with as many moves as the board has points, and where it ends.
fn random_game(size: Size) -> (Vec<Move>, Position) {
    let (mut position, mut random) = (Position::new(size), Generator::new(0, 0));
    let next = |_| {
        let points = position.legal_points() - position.board().eyes(position.to_move());
        let point = points.iter().nth(random.below(points.len() as u32) as usize);
        let chosen = point.map_or(Move::Pass, Move::Play);
        position.play(chosen).expect("a legal move");
        chosen
    };
    ((0..size.area()).map(next).collect(), position)
}

fn fill(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("fill");
    for size in SIZES {
        let board = *random_game(size).1.board();
        let (seeds, stones) = (board.empty_points().neighbors(), board.stones(Color::Black));
        group.bench_function(BenchmarkId::new("bits", size), |bencher| {
            bencher.iter(|| black_box(&seeds).fill(black_box(stones)));
        });
        group.bench_function(BenchmarkId::new("labels", size), |bencher| {
            bencher.iter(|| LabelGrid::new(black_box(&board)));
        });
    }
}

fn moves(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("move");
    for size in SIZES {
        let moves = random_game(size).0;
        group.throughput(Throughput::Elements(moves.len() as u64));
        group.bench_function(BenchmarkId::from_parameter(size), |bencher| {
            bencher.iter(|| {
                let mut position = Position::new(size);
                for &next in black_box(&moves) {
                    position.play(next).expect("a legal move");
                }
                position
            });
        });
    }
}

/// A random game of 19x19 under superko, after `moves` moves.
fn game_after(moves: usize) -> Game {
    let (mut game, mut random) = (Game::new(Size::NINETEEN), Generator::new(0, 0));
    for _ in 0..moves {
        let color = game.position().to_move();
        let point = random.choose(game.legal_points(color) - game.board().eyes(color));
        game.play(color, point.map_or(Move::Pass, Move::Play)).expect("a legal move");
    }
    game
}

/// What superko adds to the legal moves. Each case is 50 successive positions of one game, since the
/// cost depends on the last few moves.
fn legal_points(criterion: &mut Criterion) {
    const STAGE: usize = 50;
    let mut group = criterion.benchmark_group("legal_points");
    group.throughput(Throughput::Elements(STAGE as u64));
    for first in [0, 100, 200, 300, 400] {
        let games = Vec::from_iter((first..first + STAGE).map(game_after));
        macro_rules! case {
            ($name:literal, |$game:ident, $color:pat_param| $points:expr) => {
                group.bench_function(BenchmarkId::new($name, first), |bencher| {
                    bencher.iter(|| {
                        for $game in black_box(&games) {
                            let $color = $game.position().to_move();
                            black_box($points);
                        }
                    });
                });
            };
        }
        case!("position", |game, _| game.position().legal_points());
        case!("game", |game, color| game.legal_points(color));
        case!("every-point", |game, color| {
            let empty = game.board().empty_points().iter();
            PointSet::from_points(game.size(), empty.filter(|&p| game.after(color, p).is_ok()))
        });
    }
}

/// What a tree search does to a game for each leaf, 250 moves into a game of 19x19.
fn history(criterion: &mut Criterion) {
    let mut game = game_after(251);
    let (color, next) = game.undo().expect("a move");
    let mut group = criterion.benchmark_group("history");
    group.bench_function("position-after", |bencher| {
        bencher.iter(|| black_box(game.position()).after(next));
    });
    group.bench_function("play-and-undo", |bencher| {
        bencher.iter(|| (game.play(color, black_box(next)), game.undo()));
    });
    group.bench_function("clone", |bencher| bencher.iter(|| black_box(&game).clone()));
    group.bench_function("key", |bencher| bencher.iter(|| black_box(game.position()).key()));
}

fn playouts(criterion: &mut Criterion) {
    const COUNT: u64 = 1000;
    let simds = Isa::available().flat_map(Simd::new).map(|simd| Box::new(simd) as Box<dyn Backend>);
    let mut group = criterion.benchmark_group("playout");
    group.throughput(Throughput::Elements(COUNT)).sample_size(20);
    for mut backend in simds.chain([Box::new(Scalar) as Box<dyn Backend>]) {
        for size in SIZES {
            for &policy in Policy::ALL {
                let jobs = [Job::new(Position::new(size), COUNT)];
                let batch = Batch::new(&jobs).expect("one job").with_policy(policy);
                let id = BenchmarkId::new(format!("{}/{policy}", backend.name()), size);
                group.bench_function(id, |bencher| bencher.iter(|| backend.run_one(&batch)));
            }
        }
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    fill(&mut criterion);
    moves(&mut criterion);
    legal_points(&mut criterion);
    history(&mut criterion);
    playouts(&mut criterion);
    criterion.final_summary();
}
