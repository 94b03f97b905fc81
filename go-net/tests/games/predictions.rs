//! Predictions are probabilities, from Black's side, whatever the batch and the symmetry.

use fastrand::Rng;
use go_core::{Board, Color, Game, Komi, Move, Position, Ruleset, Size, Symmetry};
use go_net::{Network, Prediction, Query, RunError, Session, random};

use crate::fights;

fn session() -> Session {
    Session::new(&Network::from_bytes(&random::file(1)).unwrap())
}

fn fight(side: usize, rules: Ruleset) -> Game {
    let (mut game, mut rng) = (Game::new(Size::new(side).unwrap()), Rng::with_seed(3));
    game.set_rules(rules);
    (0..game.size().area()).for_each(|_| fights::advance(&mut game, &mut rng));
    game
}

#[test]
fn the_policy_is_spread_over_exactly_the_legal_moves() {
    for game in [fight(2, Ruleset::CHINESE), fight(5, Ruleset::JAPANESE), fight(7, Ruleset::ING)] {
        let prediction = session().predict(Query::new(&game, Komi::default())).unwrap();
        assert_eq!(prediction.policy.len(), game.size().area() + 1);
        assert!((prediction.policy.iter().sum::<f32>() - 1.0).abs() < 1e-5);
        for (index, &share) in prediction.policy.iter().enumerate() {
            let next = Move::from_index(index, game.size()).unwrap();
            assert_eq!(share > 0.0, game.after(game.position().to_move(), next).is_ok());
        }
        assert_eq!(prediction.no_result > 0.0, game.rules() == Ruleset::JAPANESE);
    }
}

#[test]
fn a_symmetry_gives_the_answer_for_the_turned_game() {
    let (game, mut session) = (fight(5, Ruleset::CHINESE), session());
    let size = game.size();
    for symmetry in Symmetry::ALL {
        let mut turned = Game::new(size);
        for (color, next) in game.moves() {
            turned.play(color, next.transformed(symmetry, size)).unwrap();
        }
        let expected = session.predict(Query::new(&turned, Komi::default())).unwrap();
        let query = Query::new(&game, Komi::default()).with_symmetry(symmetry);
        let found = session.predict(query).unwrap();
        assert_eq!([found.win_rate, found.lead], [expected.win_rate, expected.lead]);
        for point in size.points() {
            let (here, there) = (point.index(size), point.transformed(symmetry, size).index(size));
            assert_eq!(found.ownership[here], expected.ownership[there]);
            assert!((found.policy[here] - expected.policy[there]).abs() < 1e-6);
        }
    }
}

#[test]
fn swapping_the_colours_swaps_the_answer() {
    let board = *fight(5, Ruleset::CHINESE).board();
    let swapped = Board::from_stones(board.stones(Color::White), board.stones(Color::Black));
    let [one, other] = [(board, Color::Black, 3.5), (swapped.unwrap(), Color::White, -3.5)].map(
        |(board, to_move, komi)| {
            let game = Game::from_position(Position::from_board(board, to_move));
            session().predict(Query::new(&game, Komi::new(komi).unwrap())).unwrap()
        },
    );
    assert_eq!((&one.policy, one.score_stdev), (&other.policy, other.score_stdev));
    assert_eq!([one.lead, one.score_mean], [-other.lead, -other.score_mean]);
    assert!(one.win_rate != 0.5 && (one.win_rate + other.win_rate - 1.0).abs() < 1e-6);
    assert!(one.ownership.iter().zip(&other.ownership).all(|(a, b)| *a == -b));
}

#[test]
fn a_batch_may_mix_sizes_and_reuse_predictions() {
    let games = [5, 5, 3, 7].map(|side| fight(side, Ruleset::CHINESE));
    let mut queries = games.each_ref().map(|game| Query::new(game, Komi::default()));
    let (mut session, mut predictions) = (session(), vec![Prediction::default(); 4]);
    for _ in 0..2 {
        session.evaluate(&queries, &mut predictions).unwrap();
        assert_eq!(predictions, queries.map(|query| session.predict(query).unwrap()));
        queries.reverse();
    }
    assert_eq!(session.evaluate(&[], &mut []), Ok(()));
    assert_eq!(
        session.evaluate(&queries[..1], &mut predictions),
        Err(RunError::Counts { inputs: 1, outputs: 4 })
    );
}
