//! A game's review, with an evaluator whose values are given.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use go_core::{Color, Komi, Move, Scalar};
use go_engine::review::{self, Course, Effort, Phase, Ranking, Reviewed, Summary, picture};
use go_engine::{Engine, Evaluation, Evaluator, EvaluatorError, Leaf};
use go_sgf::{Collection, Replay};

/// Each stone on the first line costs its side as many points as its column's number. It always wants J9, or else A9 or B9.
struct Edges(Arc<AtomicUsize>);

impl Evaluator for Edges {
    fn evaluate(
        &self,
        leaves: &[Leaf<'_>],
        evaluations: &mut [Evaluation],
    ) -> Result<(), EvaluatorError> {
        for (Leaf { game, .. }, one) in leaves.iter().zip(evaluations) {
            self.0.fetch_add(1 + game.move_count(), Relaxed);
            let cost = |color| {
                game.board()
                    .stones(color)
                    .iter()
                    .filter(|point| point.row() == 0)
                    .map(|point| point.column() as f32 + 1.0)
                    .sum::<f32>()
            };
            one.score = cost(Color::White) - cost(Color::Black);
            one.win_rate = 1.0 / (1.0 + (-one.score / 2.0).exp());
            one.priors.fill(0.0);
            (one.priors[8], one.priors[0], one.priors[1]) = (1.0, 1e-3, 1e-6);
        }
        Ok(())
    }

    fn default_visits(&self, _: go_core::Size) -> u64 {
        1
    }
}

fn record(moves: &str) -> Collection {
    Collection::read(format!("(;SZ[9]{moves})").as_bytes()).unwrap()
}

fn engine(shown: &Arc<AtomicUsize>) -> Engine {
    let settings = crate::settings(|s| s.visits = Some(3));
    Engine::new(Scalar, settings).with_evaluator(Edges(Arc::clone(shown)))
}

/// The review, and the moves that the evaluator was shown in all.
fn reviewed(moves: &str, effort: Effort) -> (Vec<Reviewed>, usize) {
    let (record, shown) = (record(moves), Arc::default());
    let mut engine = engine(&shown);
    let (replay, mut searches) = (Replay::new(record.first()).unwrap(), 0);
    let game = review::whole_game(&mut engine, &replay, Komi::default(), effort, || searches += 1)
        .unwrap();
    assert_eq!((searches, engine.settings().visits), (effort.searches(game.len() - 1), Some(3)));
    (game, shown.load(Relaxed))
}

#[test]
fn mistakes_are_ranked_by_points_or_by_win_rate_and_a_point_that_all_miss_is_one_finding() {
    // Black loses 4 points and the game, and White 3. Someone plays beside J9, and then on it. Black loses 9 more.
    let (game, _) = reviewed(";B[di];W[ee];B[hb];W[ci];B[ei];W[ia];B[ii];W[dd]", Effort::Even);
    let lost = Vec::from_iter(
        game.iter().filter_map(|one| Some(one.played.as_ref()?.points_lost.round())),
    );
    assert_eq!(lost, [4.0, 0.0, 0.0, 3.0, 5.0, 0.0, 9.0, 0.0]);
    let found = |ranking, player| {
        Vec::from_iter(
            review::findings(&game, ranking, player)
                .into_iter()
                .map(|one| (one.number, one.misses)),
        )
    };
    assert_eq!(found(Ranking::Points, None), [(7, vec![7]), (5, vec![1, 4, 5])]);
    assert_eq!(found(Ranking::WinRate, None), [(1, vec![1, 4, 5]), (7, vec![7])]);
    assert_eq!(found(Ranking::Points, Some(Color::White)), [(4, vec![4])]);
    assert_eq!(
        review::findings(&game, Ranking::Points, None)[0].mistake.better.play,
        "A9".parse::<Move>().unwrap()
    );

    assert_eq!(Course::of(&game), Course::Turned { winner: Color::White, number: 1 });
    assert_eq!(Course::of(&game[..5]), Course::Close);
    assert_eq!(Course::of(&game[5..]), Course::LedThroughout(Color::White));
    let Summary { moves, mistakes, points_lost, .. } =
        Summary::of(&game, Color::Black, Phase::Opening);
    assert_eq!((moves, mistakes, points_lost.round()), (4, 3, 18.0));
    assert_eq!(Summary::of(&game, Color::Black, Phase::Endgame), Summary::default());
}

#[test]
fn the_hard_look_goes_to_the_positions_around_the_worst_move() {
    let (game, _) = reviewed(";B[ee];W[dd];B[ce];W[gi];B[cc];W[ff];B[ec]", Effort::QuickThenHard);
    let visits = |one: &Reviewed| {
        one.analysis.variations.iter().map(|move_| move_.totals.playouts).sum::<u64>()
    };
    assert_eq!(
        Vec::from_iter(game.iter().filter(|one| visits(one) > 200).map(|one| one.number)),
        [3, 4]
    );
}

#[test]
fn the_work_for_a_move_does_not_grow_with_the_record() {
    let shown = |moves: usize| {
        reviewed(&";B[];W[]".repeat(moves / 2).replacen("B[]", "B[ee]", 1), Effort::Even).1
    };
    assert!(shown(3000) < 4 * shown(1000));
}

#[test]
fn stones_that_are_set_up_are_no_ones_mistake_and_earlier_prisoners_still_count() {
    let (game, _) = reviewed(";B[ee];AB[ii];W[dd]", Effort::Even);
    assert!(
        game[1].analysis.score() < -8.0
            && review::findings(&game, Ranking::Points, None).is_empty()
    );

    let count = |setup| {
        let start = "RU[Japanese]AB[ea:ei][ba]AW[fa:fi][aa]PL[B];B[ab]";
        reviewed(&format!("{start}{setup};W[];B[]"), Effort::Even)
            .0
            .pop()
            .unwrap()
            .count
            .unwrap()
            .score
    };
    assert_eq!(count(";AE[ee];AB[ee]"), count(""));
}

#[test]
fn a_game_that_only_its_count_decides_was_close() {
    let (game, _) = reviewed(";B[ee];W[dd];B[];W[]", Effort::Even);
    assert!(game[4].count.is_some() && Course::of(&game) == Course::Close);
}

#[test]
fn a_search_after_a_set_up_sees_the_earlier_prisoners() {
    let record = record("RU[Japanese]AB[ba]AW[aa];B[ab];AB[ee];W[dd]");
    let mut replay = Replay::new(record.first()).unwrap();
    let mut engine = crate::evaluating(3, |leaf, one| {
        one.priors.fill(1.0);
        (one.win_rate, one.score) = (0.5, leaf.game.captures(Color::Black) as f32);
    });
    let last = review::game(&mut engine, replay.clone(), Komi::default()).last().unwrap().unwrap();
    replay.advance_to(2).unwrap();
    let alone = review::position(&mut engine, &replay, Komi::default()).unwrap();
    assert_eq!([last, alone].map(|one| one.analysis.score().round()), [1.0; 2]);
}

#[test]
fn a_review_move_by_move_finds_the_mistake_and_ends_at_an_illegal_move() {
    let (record, mut engine) = (record(";B[di];W[ee];B[ee];W[dd]"), engine(&Arc::default()));
    let replay = Replay::new(record.first()).unwrap();
    let steps = Vec::from_iter(review::game(&mut engine, replay, Komi::default()));
    let [Ok(start), Ok(first), Ok(second), Err(error)] = &steps[..] else { panic!("{steps:?}") };
    let cost = |one: &Reviewed| Some(one.played.as_ref()?.mistake.as_ref()?.points.round());
    assert_eq!([start, first, second].map(cost), [None, Some(4.0), None]);
    assert!(error.to_string().starts_with("move 3, black E5, is illegal"), "{error}");
}

#[test]
fn a_graph_lists_the_mistakes_by_win_rate() {
    // White's second costs more points, but the game is as good as lost by then.
    let (game, _) = reviewed(";B[ee];W[ci];B[dd];W[ii];B[ff]", Effort::Even);
    let graph = picture::graph("A & B", &game);
    let graph = roxmltree::Document::parse(&graph).unwrap();
    let texts = Vec::from_iter(
        graph.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()),
    );
    let listed = texts.iter().filter_map(|text| text.strip_prefix("Move ")?.split(',').next());
    // The worst is drawn last.
    assert_eq!(Vec::from_iter(listed), ["4", "2"]);
    assert!(texts.contains(&"A & B"));
}
