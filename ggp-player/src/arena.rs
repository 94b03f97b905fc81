//! Matches on this machine, without a game manager.

use fastrand::Rng;
use gdl::MAX_MOVES;

use crate::{Game, PlayError, Player};

/// One side of a local match.
#[derive(Debug)]
#[non_exhaustive]
pub enum Contestant {
    /// It searches, within its settings' limits.
    Uct(Box<Player>),
    /// It picks uniformly among its legal moves.
    Random,
}

/// How a match ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// Each role's goal.
    pub goals: Vec<u8>,
    /// How many joint moves were made.
    pub moves: u32,
    /// What was wrong with the game, each once.
    pub warnings: Vec<String>,
}

/// Plays a match with a contestant for each role, in order. `seed` is for the random ones. If the
/// game's settings limit a move's [time](crate::Settings::time), that limits the referee too.
pub fn play_match(
    game: &Game,
    contestants: &mut [Contestant],
    seed: u64,
) -> Result<Record, PlayError> {
    let (mut referee, mut random) = (game.machine(), Rng::with_seed(seed));
    referee.set_budget(game.turn_budget());
    let (mut state, mut moves, mut warnings) = (referee.initial_state()?, 0, Vec::new());
    let roles = 0..game.rules().roles().len();
    while !referee.is_terminal(&state)? {
        let legal = roles.clone().map(|role| referee.legal_moves(&state, role));
        let legal = legal.collect::<Result<Vec<_>, _>>()?;
        if moves == MAX_MOVES || legal.iter().any(Vec::is_empty) {
            warnings.push("a game that could not be finished was scored as it stood".to_owned());
            break;
        }
        let mut joint_move = Vec::new();
        for (role, (contestant, legal)) in contestants.iter_mut().zip(legal).enumerate() {
            joint_move.extend(match contestant {
                Contestant::Random => random.choice(legal),
                Contestant::Uct(player) => {
                    let decision = player.choose(&referee.facts(&state), role, None)?;
                    warnings.extend(decision.warnings);
                    legal.into_iter().find(|&one| referee.spell(one) == decision.choice)
                }
            });
        }
        referee.set_budget(game.turn_budget());
        (state, moves) = (referee.next_state(&state, &joint_move)?, moves + 1);
        if game.has_better_reasoner(&*referee) {
            let facts = referee.facts(&state);
            referee = game.machine();
            referee.set_budget(game.turn_budget());
            state = referee.state_of(&facts)?;
        }
    }
    let goals = score(&mut *referee, &state, &mut warnings)?;
    warnings.sort_unstable();
    warnings.dedup();
    Ok(Record { goals, moves, warnings })
}

/// Each role's goal, with a warning for one that has none or several.
pub(crate) fn score(
    machine: &mut dyn gdl::StateMachine,
    state: &gdl::State,
    warnings: &mut Vec<String>,
) -> Result<Vec<u8>, gdl::Error> {
    let mut goals = Vec::new();
    for role in 0..machine.rules().roles().len() {
        let values = machine.goal_values(state, role)?;
        let (name, goal) = (&machine.rules().roles()[role], gdl::goal(&values));
        match values.len() {
            0 => warnings.push(format!("`{name}` ends without a goal, and gets 0")),
            1 => {}
            _ => warnings.push(format!("`{name}` ends with the goals {values:?}, and gets {goal}")),
        }
        goals.push(goal);
    }
    Ok(goals)
}
