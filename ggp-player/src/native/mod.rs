//! Games that are written in Rust, and their player.

mod machine;

use std::collections::HashSet;
use std::fmt::{self, Display};
use std::hash::Hash;
use std::time::Instant;

use ggp_merge::{Child, Progress, Search, SearchError, Task, Team};

use crate::position::Position;
use crate::searchers::{Searchers, Turn};
use crate::{Decision, PlayError, Settings};
use machine::Start;

/// The state of a game that is written in Rust. The game has no chance and no hidden information, and
/// its methods give the same answers for equal states.
///
/// ```
/// use ggp_player::{GameState, NativePlayer, Settings};
///
/// /// Whoever takes the last stick wins.
/// #[derive(Clone, PartialEq, Eq, Hash)]
/// struct Nim { sticks: u8, turn: usize }
///
/// impl GameState for Nim {
///     type Move = u8;
///
///     fn legal_moves(&self, role: usize, moves: &mut Vec<u8>) {
///         if role == self.turn {
///             moves.extend(1..=self.sticks.min(3));
///         }
///     }
///
///     fn play(&mut self, moves: &[u8]) {
///         *self = Nim { sticks: self.sticks - moves[0], turn: 1 - self.turn };
///     }
///
///     fn goal(&self, role: usize) -> Option<u8> {
///         (self.sticks == 0).then_some(if role == self.turn { 0 } else { 100 })
///     }
/// }
///
/// let mut player = NativePlayer::new(Nim { sticks: 10, turn: 0 }, &Settings::default());
/// let (best, decision) = player.choose(0, None)?;
/// assert_eq!((best, decision.proven), (2, Some(100)));
/// player.play(&[best])?;
/// assert_eq!(player.state().sticks, 8);
/// # Ok::<(), ggp_player::PlayError>(())
/// ```
pub trait GameState: Clone + Eq + Hash + Send + 'static {
    /// One role's move. Different moves must be displayed differently.
    type Move: Copy + Display + Send;

    /// How many roles play, which never changes. A puzzle has one.
    fn roles(&self) -> usize {
        2
    }

    /// Adds the legal moves of `role` to `moves`, which is empty. A role that gets none waits. If several
    /// get some, they move at once.
    fn legal_moves(&self, role: usize, moves: &mut Vec<Self::Move>);

    /// Plays a legal move of each role that has any, in the order of the roles. So in a game of turns
    /// there is just one.
    fn play(&mut self, moves: &[Self::Move]);

    /// What `role` gets, from 0 to 100, or `None` for every role if the game is not over.
    fn goal(&self, role: usize) -> Option<u8>;

    /// The memory that it has allocated, which counts against [`Settings::memory`].
    fn heap_bytes(&self) -> usize {
        0
    }
}

/// Follows one game of a [`GameState`], and chooses moves for any of its roles with the search of a
/// [`Player`](crate::Player). It keeps its trees from move to move, as long as it plays one role.
pub struct NativePlayer<S: GameState> {
    state: S,
    /// A line for each joint move since the start.
    history: Vec<String>,
    searchers: Searchers<Start<S>>,
}

impl<S: GameState> NativePlayer<S> {
    /// A player that starts from `start`, and searches on its own threads.
    pub fn new(start: S, settings: &Settings) -> Self {
        Self::with_team(start, settings, Team::new())
    }

    /// A player that adds its threads to `team`, which may have a cluster of [`NativeHelper`]s.
    pub fn with_team(start: S, settings: &Settings, team: Team) -> Self {
        let searchers = Searchers::new(&Start(start.clone()), settings, team);
        Self { state: start, history: Vec::new(), searchers }
    }

    /// The state after the moves so far.
    pub fn state(&self) -> &S {
        &self.state
    }

    /// Makes a joint move, as [`GameState::play`] takes it. An illegal one changes nothing.
    pub fn play(&mut self, moves: &[S::Move]) -> Result<(), PlayError> {
        self.check_not_over()?;
        let spellings = Vec::from_iter(moves.iter().map(S::Move::to_string));
        let legal = machine::moves_of_movers(&self.state);
        let illegal = || PlayError::Illegal(spellings.join(", "));
        if legal.is_empty() || legal.len() != moves.len() {
            return Err(illegal());
        }
        let indices = legal.iter().zip(&spellings).map(|(legal, spelling)| {
            legal.iter().position(|one| one.to_string() == *spelling).ok_or_else(illegal)
        });
        self.history.push(machine::write_joint_move(&indices.collect::<Result<Vec<_>, _>>()?));
        self.state.play(moves);
        Ok(())
    }

    /// The best move of `role`, by `deadline` at the latest. It is not played. A forced move is returned
    /// without a search.
    pub fn choose(
        &mut self,
        role: usize,
        deadline: Option<Instant>,
    ) -> Result<(S::Move, Decision), PlayError> {
        let (started, roles) = (Instant::now(), self.state.roles());
        if role >= roles {
            return Err(gdl::Error::Foreign(format!("role {role}")).into());
        }
        self.check_not_over()?;
        let moves = machine::moves_of(&self.state, role);
        let (spellings, mut seen) =
            (Vec::from_iter(moves.iter().map(S::Move::to_string)), HashSet::new());
        if let Some(twice) = spellings.iter().find(|&spelling| !seen.insert(spelling)) {
            return Err(PlayError::Search(format!("two legal moves are displayed as {twice:?}")));
        }
        match moves[..] {
            [] => Err(PlayError::Stuck(format!("role {role}"))),
            [only] => Ok((only, Decision { choice: only.to_string(), ..Decision::default() })),
            _ => {
                let facts = [&self.history[..], &[machine::fingerprint(&self.state)]].concat();
                let position = Position { role, facts, rules: "" };
                let turn = Turn {
                    position,
                    spellings: &spellings,
                    is_puzzle: roles == 1,
                    started,
                    deadline,
                };
                self.searchers.decide(&turn).map(|(index, decision)| (moves[index], decision))
            }
        }
    }

    fn check_not_over(&self) -> Result<(), PlayError> {
        self.state.goal(0).map_or(Ok(()), |_| Err(PlayError::Over))
    }
}

/// Searches a [`NativePlayer`]'s tasks on its own threads, and answers as one worker. Its limits work
/// as a [`Helper`](crate::Helper)'s do.
///
/// A task holds the moves since the start, and a hash of the state that they lead to. So both must have
/// the same start, and a helper with another start or other rules says so, and is left out.
pub struct NativeHelper<S: GameState>(Searchers<Start<S>>);

impl<S: GameState> NativeHelper<S> {
    /// A helper for the games that begin at `start`.
    pub fn new(start: S, settings: &Settings) -> Self {
        Self(Searchers::new(&Start(start), settings, Team::new()))
    }
}

impl<S: GameState> Search for NativeHelper<S> {
    fn search(&mut self, task: &Task, progress: &Progress<'_>) -> Result<Vec<Child>, SearchError> {
        self.0.help(task, progress, Instant::now())
    }
}

impl<S: GameState> fmt::Debug for NativePlayer<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("NativePlayer")
            .field("settings", &self.searchers.settings)
            .finish_non_exhaustive()
    }
}

impl<S: GameState> fmt::Debug for NativeHelper<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("NativeHelper")
            .field("settings", &self.0.settings)
            .finish_non_exhaustive()
    }
}
