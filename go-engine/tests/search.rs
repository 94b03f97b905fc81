//! What the engine chooses and how it scores, as diagrams.

use std::num::NonZeroUsize;
use std::time::Duration;

use go_core::Color::{self, Black, White};
use go_core::{Backend, BackendError, Batch, PointTotals, Totals};
use go_core::{Board, Game, Komi, Move, Position, Scalar, Size};
use go_engine::{Choice, Decision, Engine, Settings};
use go_oracle::arbitrary::{self, for_all};
use go_simd::{Simd, Threaded};

fn settings(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

fn engine(per_candidate: u64) -> Engine {
    Engine::new(Simd::widest(), settings(|s| s.playouts_per_candidate = Some(per_candidate)))
}

fn game(diagram: &str) -> Game {
    Game::from_position(Position::from_board(diagram.parse().unwrap(), Black))
}

fn choice(diagram: &str, color: Color, komi: f64) -> String {
    let decision = engine(500).choose(&game(diagram), color, Komi::new(komi).unwrap());
    decision.unwrap().choice.to_string()
}

fn score(diagram: &str) -> String {
    let board: Board = diagram.parse().unwrap();
    engine(1).final_score(&board, Komi::new(0.5).unwrap()).unwrap().to_string()
}

fn open_with(settings: Settings) -> Decision {
    let mut engine = Engine::new(Simd::widest(), settings);
    engine.choose(&Game::new(Size::new(5).unwrap()), Black, Komi::default()).unwrap()
}

const SETTLED: &str = "
    . X X O .
    X X X O O
    . X X O .
    X X X O O
    . X X O .";

const ONE_DEAD_STONE: &str = "
    . X X X O O .
    X X X X O O O
    . X X X O O .
    X X X X O O O
    X . X X O O .
    X O X X O O O
    X X X X O O .";

/// The inner groups each have one eye, and share D7.
const SEKI: &str = "
    . X X . O . O
    X X X X O O O
    O O O O X X X
    O O O O X . X
    . O . O X X X
    O O O O X . .
    . O O O X . .";

#[test]
fn it_takes_the_capture_that_decides_the_game() {
    let race = "
        . X O . O
        X X O X O
        . X O X O
        X X O X O
        X X O X O";
    assert_eq!(choice(race, Black, 0.5), "D5");
}

#[test]
fn both_sides_pass_when_the_game_is_settled() {
    assert_eq!(choice(SETTLED, Black, 0.5), "pass");
    assert_eq!(choice(SETTLED, White, 0.5), "pass");
}

#[test]
fn it_captures_dead_stones_before_it_passes() {
    assert_eq!(choice(ONE_DEAD_STONE, Black, 0.5), "B3");
}

#[test]
fn it_resigns_only_when_the_game_is_hopeless() {
    let empty = Board::new(Size::NINE).to_string();
    assert_eq!(choice(&empty, Black, 100.0), "resign");
    for komi in [-100.0, 7.5, 30.0] {
        assert!(choice(&empty, Black, komi).parse::<go_core::Point>().is_ok());
    }
    let (game, komi) = (game(&empty), Komi::new(100.0).unwrap());
    assert_ne!(engine(5).choose(&game, Black, komi).unwrap().choice, Choice::Resign);
    let mut stubborn = engine(500);
    stubborn.settings_mut().resign_below = 0.0;
    assert_ne!(stubborn.choose(&game, Black, komi).unwrap().choice, Choice::Resign);
}

#[test]
fn the_score_leaves_out_dead_stones_and_keeps_a_seki() {
    assert_eq!(score(SETTLED), "B+4.5");
    assert_eq!(score(ONE_DEAD_STONE), "B+6.5");
    assert_eq!(score(SEKI), "W+4.5");
    assert_eq!(score(&Board::new(Size::NINE).to_string()), "W+0.5");
}

#[test]
fn dead_stones_in_wide_territory_and_dead_shapes_are_taken_off() {
    let wide = "
        . . . . X O . . .
        . O . . X O . . .
        . . . . X O . . .
        . . . . X O . . .
        . . . . X O . . .
        . . . . X O . . .
        . . . . X O . . .
        . . . . X O . X .
        . . . . X O . . .";
    let bulky_five = "
        X X . O X . .
        . X O O X . X
        O O O X X X .
        X X X X X . X
        X X X X X X X
        O O O O O O O
        . O . O . O .";
    assert_eq!(score(wide), "B+8.5");
    assert_eq!(score(bulky_five), "B+20.5");
}

#[test]
fn it_passes_back_only_when_the_borders_are_closed_and_it_has_won() {
    let after_pass = |diagram: &str, color: Color| {
        let mut game = game(diagram);
        game.play(!color, Move::Pass).unwrap();
        let choice = engine(200).choose(&game, color, Komi::new(0.5).unwrap()).unwrap().choice;
        choice == Choice::Move(Move::Pass)
    };
    assert!(after_pass(&". . . . X O . . .\n".repeat(9), Black));
    assert!(!after_pass(&". . . . X . O . .\n".repeat(9), Black));
    assert!(!after_pass(ONE_DEAD_STONE, Black));
    assert!(!after_pass(&Board::new(Size::NINE).to_string(), White));
    assert!(!after_pass(&format!("{}. . X . .\n{0}", ". . . . .\n".repeat(2)), White));
    assert!(after_pass(SETTLED, White));
}

#[test]
fn it_does_not_give_away_its_side_of_a_seki() {
    for color in Color::BOTH {
        for komi in [-40.5, 0.5, 40.5] {
            assert_ne!(choice(SEKI, color, komi), "D7");
        }
    }
}

#[test]
fn every_legal_move_gets_the_same_share_of_the_budget() {
    let each = |decision: Decision| {
        assert_eq!(decision.candidates.len(), 26);
        let first = decision.candidates[0].totals.playouts;
        assert!(decision.candidates.iter().all(|candidate| candidate.totals.playouts == first));
        first
    };
    assert_eq!(each(open_with(settings(|s| s.playouts = Some(2610)))), 100);
    assert_eq!(each(open_with(settings(|s| s.playouts = Some(0)))), 1);
    assert_eq!(each(open_with(settings(|s| s.playouts_per_candidate = Some(128)))), 128);
    assert_eq!(each(open_with(settings(|s| s.time = Some(Duration::ZERO)))), 1);
    assert_eq!(each(open_with(Settings::default())), Settings::DEFAULT_PLAYOUTS / 26);
    let far_off = Some(Duration::MAX);
    assert_eq!(each(open_with(settings(|s| (s.playouts, s.time) = (Some(2600), far_off)))), 100);
}

#[test]
fn a_search_repeats_on_any_backend_and_its_move_is_legal() {
    for side in [2, 3, 5, 9] {
        for_all(1, 12, arbitrary::position(Size::new(side).unwrap()), |position| {
            let (game, color) = (Game::from_position(position), position.to_move());
            let settings = settings(|s| s.playouts = Some(1500));
            let three = Threaded::new(Simd::widest(), NonZeroUsize::new(3).unwrap());
            let [plain, fast] =
                [Engine::new(Scalar, settings.clone()), Engine::new(three, settings)]
                    .map(|mut engine| engine.choose(&game, color, Komi::default()).unwrap());
            assert_eq!((plain.choice, plain.candidates), (fast.choice, fast.candidates));
            if let Choice::Move(chosen) = fast.choice {
                assert!(position.is_legal(chosen));
            }
        });
    }
}

/// On tiny boards nearly every line of play comes back to an earlier board.
#[test]
fn whole_games_never_repeat_a_board() {
    let mut forbidden = 0;
    for (side, seed) in (0..30).flat_map(|seed| [(2, seed), (3, seed)]) {
        let (mut engine, mut game) = (engine(3), Game::new(Size::new(side).unwrap()));
        engine.settings_mut().seed = seed;
        while !game.is_over() {
            let color = game.position().to_move();
            forbidden += (game.position().legal_points() - game.legal_points(color)).len();
            match engine.choose(&game, color, Komi::new(0.5).unwrap()).unwrap().choice {
                Choice::Move(chosen) => game.play(color, chosen).unwrap(),
                Choice::Resign => game.play(color, Move::Pass).unwrap(),
            };
        }
    }
    assert!(forbidden > 0);
}

/// Plays its first two batches, and fails on the third after the time for the move has gone.
struct SlowFailure {
    batches: u32,
}

const TIME: Duration = Duration::from_millis(500);

impl Backend for SlowFailure {
    fn name(&self) -> &str {
        "failing"
    }

    fn run_with_points(
        &mut self,
        batch: &Batch<'_>,
        totals: &mut [Totals],
        points: &mut [PointTotals],
    ) -> Result<(), BackendError> {
        self.batches += 1;
        if self.batches <= 2 {
            return Scalar.run_with_points(batch, totals, points);
        }
        std::thread::sleep(TIME);
        Err(BackendError::Failed("on purpose"))
    }
}

#[test]
fn a_fallback_keeps_the_playouts_so_far_and_gets_only_the_time_that_is_left() {
    let (sender, warnings) = std::sync::mpsc::channel();
    let mut engine = Engine::new(SlowFailure { batches: 0 }, settings(|s| s.time = Some(TIME)))
        .with_fallback(Box::new(Scalar), move |error| sender.send(error.to_string()).unwrap());
    let game = Game::new(Size::new(4).unwrap());
    let decision = engine.choose(&game, Black, Komi::default()).unwrap();
    // Rounds of 1 and of at most 8 before the failure, and one of 1 after it.
    assert!((3..=10).contains(&decision.candidates[0].totals.playouts), "{decision}");
    assert_eq!(engine.backend_name(), "scalar");
    assert_eq!(warnings.iter().collect::<Vec<_>>(), ["on purpose"]);
}

#[test]
fn a_fallback_also_finishes_a_count() {
    let mut engine = Engine::new(SlowFailure { batches: 2 }, Settings::default())
        .with_fallback(Box::new(Scalar), |_| {});
    let counted = engine.final_score(&ONE_DEAD_STONE.parse().unwrap(), Komi::new(0.5).unwrap());
    assert_eq!(counted.unwrap().to_string(), score(ONE_DEAD_STONE));
}
