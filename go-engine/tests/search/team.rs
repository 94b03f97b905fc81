//! An engine with helpers on other threads.

use go_core::{Color, Game, Komi, Size};
use go_engine::ggp_merge::{Progress, Rule, Task, Team};
use go_engine::{Decision, Engine, NetworkEvaluator, Search, Settings, built_in_network};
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

#[test]
fn sharing_changes_the_search_but_not_its_count_and_repeats() {
    let decision = |is_sharing| {
        let team = Team::new()
            .with_sharing(is_sharing)
            .with_helpers([0; 3].map(|_| engine(Search::Mcts, None)));
        decide(engine(Search::Mcts, Some(1000)).with_team(team, Rule::Mean))
    };
    let (shared, apart) = (decision(true), decision(false));
    assert!(
        shared.candidates == decision(true).candidates && shared.candidates != apart.candidates
    );
    assert!(shared.to_string().ends_with("merged 4 workers, 4000 playouts"), "{shared}");
}

#[test]
fn helpers_with_the_same_network_evaluate_for_one_tree_and_others_are_left_out() {
    let with = |network| engine(Search::Mcts, None).with_evaluator(NetworkEvaluator::new(network));
    let (sender, warnings) = std::sync::mpsc::channel();
    let team = Team::new().with_warnings(move |warning| sender.send(warning.to_string()).unwrap());
    let helpers = [with(built_in_network()), engine(Search::Mcts, None)];
    let mut leader = with(built_in_network()).with_team(team.with_helpers(helpers), Rule::Mean);
    leader.settings_mut().visits = Some(300);
    let decision = decide(leader);
    assert!(
        decision.to_string().contains("merged 2 workers")
            && (299..=300).contains(&decision.playouts()),
        "{decision}"
    );
    assert!(
        matches!(&Vec::from_iter(warnings.try_iter())[..], [one] if one.ends_with("this worker has none"))
    );
}
