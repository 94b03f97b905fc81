//! Criterion benchmarks of a fill, a move and a playout.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput};
use go_core::{
    Backend, Batch, Color, Generator, Job, LabelGrid, Move, Policy, Position, Scalar, Size,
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
    playouts(&mut criterion);
    criterion.final_summary();
}
