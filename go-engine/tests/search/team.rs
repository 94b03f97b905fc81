//! An engine with helpers on other threads.

use go_core::{Color, Game, Komi, Size};
use go_engine::ggp_merge::{Progress, Rule, Task, Team};
use go_engine::{Decision, Engine, Search, Settings};
use go_simd::Simd;

fn engine(search: Search, playouts: Option<u64>) -> Engine {
    let mut settings = Settings::default();
    (settings.search, settings.playouts) = (search, playouts);
    Engine::new(Simd::widest(), settings)
}

fn decide(mut engine: Engine) -> Decision {
    engine.choose(&Game::new(Size::NINE), Color::White, Komi::default()).unwrap()
}

#[test]
fn a_team_of_one_plays_as_the_engine_does_and_helpers_add_their_playouts() {
    let leader = || engine(Search::Mcts, Some(820));
    let (alone, led) = (decide(leader()), decide(leader().with_team(Team::new(), Rule::Visits)));
    assert_eq!((led.choice, led.candidates[0]), (alone.choice, alone.candidates[0]));
    assert!((led.win_rate - alone.win_rate).abs() < 1e-9);

    let team =
        || Team::new().with_helpers([engine(Search::Flat, None), engine(Search::Mcts, Some(100))]);
    let decision = decide(leader().with_team(team(), Rule::Visits));
    assert!(
        decision.to_string().ends_with("; merged 3 workers, 1740 playouts")
            && decision.playouts() == 820
    );
}

#[test]
fn the_rule_chooses_and_the_largest_claims_break_nothing() {
    // D3 has more visits, and E3 the better mean.
    let giant = |_: &Task, _: &Progress| {
        Ok(vec![(2 * 32 + 3, u64::MAX, 0).into(), (2 * 32 + 4, u64::MAX / 2, u64::MAX).into()])
    };
    let choice = |rule| {
        let mut leader =
            engine(Search::Mcts, Some(500)).with_team(Team::new().with_helpers([giant; 2]), rule);
        leader.settings_mut().resign_below = 0.0;
        decide(leader).choice.to_string()
    };
    assert_eq!([Rule::Visits, Rule::Vote, Rule::Mean].map(choice), ["D3", "D3", "E3"]);
}
