//! Games on the lanes that make their caller's moves.

use std::sync::Arc;

use super::word::keep_words_whole;
use super::{Isa, LANES, Numbering, Word, goal_in, transpose};
use crate::Network;
use crate::network::{Bits, Wire};

/// [`GAMES`](Self::GAMES) games that each make a joint move in one pass over the gates. Facts and moves go by
/// their [`Numbering`]. Nothing allocates but `new` and `clone`.
///
/// ```
/// use gdl::{Budget, Isa, Lockstep, Network};
///
/// let rules = "(role robot) (legal robot win) (legal robot lose)
///     (<= (next (did ?move)) (does robot ?move)) (<= terminal (true (did ?move)))
///     (<= (goal robot 100) (true (did win)))".parse()?;
/// let mut games = Lockstep::new(&Network::ground(&rules, &Budget::default())?, Isa::widest()).unwrap();
/// assert_eq!(games.numbering().moves().next().unwrap(), ["lose", "win"]);
/// games.play(&[1, 0]);
/// assert!(games.is_over(0) && games.is_over(1));
/// assert!(games.goals(0).eq([100]) && games.goals(1).eq([0]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Lockstep {
    network: Network,
    numbering: Arc<Numbering>,
    isa: Isa,
    slots: Vec<Word>,
    over: Word,
    /// Whether the goal program has run on the present states.
    is_scored: bool,
}

impl Lockstep {
    /// How many games it has.
    pub const GAMES: usize = LANES as usize;

    /// Games in the initial state, if this CPU has `isa`.
    pub fn new(network: &Network, isa: Isa) -> Option<Self> {
        let mut slots = vec![Word::NONE; isa.is_available().then_some(network.0.slots)?];
        slots[0] = Word::ALL;
        let (network, numbering) = (network.clone(), Arc::new(network.numbering()));
        let mut games = Self { network, numbering, isa, slots, over: Word::NONE, is_scored: false };
        games.restart(0..Self::GAMES);
        Some(games)
    }

    /// The numbers of its facts and moves.
    pub fn numbering(&self) -> &Numbering {
        &self.numbering
    }

    /// The memory that a clone allocates.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    /// Puts `games` back in the initial state. It panics at a game past the last, as the other methods do.
    pub fn restart(&mut self, games: impl IntoIterator<Item = usize>) {
        let mut fresh = Word::NONE;
        games.into_iter().for_each(|game| fresh.0[game / 64] |= 1 << (game % 64));
        if fresh.is_empty() {
            return;
        }
        let facts = &mut self.slots[1..=self.network.0.facts.len()];
        for fact in &mut *facts {
            *fact = *fact & !fresh;
        }
        for &fact in &self.network.0.initial {
            facts[fact] = facts[fact] | fresh;
        }
        self.find_legal_moves();
    }

    /// Plays `moves[game * roles + role]`. A game that gets an illegal move, or none, has no meaning until it is
    /// restarted.
    pub fn play(&mut self, moves: &[u32]) {
        let (gates, slots) = (&*self.network.0, &mut self.slots);
        for (number, (role, sorted)) in gates.roles.iter().zip(&self.numbering.moves).enumerate() {
            let made = &mut slots[role.first_move..][..role.moves.len()];
            made.fill(Word::NONE);
            for (game, &played) in moves.iter().skip(number).step_by(gates.roles.len()).enumerate()
            {
                sorted.indices.get(played as usize).inspect(|&&index| made[index].flip(game));
            }
        }
        self.isa.enter(
            #[inline(always)]
            || {
                gates.next_program.run(slots);
                for (&next, fact) in gates.next.iter().zip(1..) {
                    keep_words_whole();
                    slots[fact] = Word::read(slots, next);
                }
            },
        );
        self.find_legal_moves();
    }

    fn find_legal_moves(&mut self) {
        let (gates, slots, over) = (&*self.network.0, &mut self.slots, &mut self.over);
        self.isa.enter(
            #[inline(always)]
            || {
                gates.legal_program.run(slots);
                *over = Word::read(slots, gates.terminal);
                for role in &gates.roles {
                    let mut can_move = Word::NONE;
                    for &legal in &role.legal {
                        keep_words_whole();
                        can_move = can_move | Word::read(slots, legal);
                    }
                    *over = *over | !can_move;
                }
            },
        );
        self.is_scored = false;
    }

    /// Whether `game` is terminal, or has a role without a legal move.
    #[inline]
    pub fn is_over(&self, game: usize) -> bool {
        self.over.has(game)
    }

    /// Each role's [`goal`](crate::goal) in `game`.
    pub fn goals(&mut self, game: usize) -> impl Iterator<Item = u8> {
        let (gates, slots) = (&*self.network.0, &mut self.slots);
        if !std::mem::replace(&mut self.is_scored, true) {
            self.isa.enter(
                #[inline(always)]
                || gates.goal_program.run(slots),
            );
        }
        gates.roles.iter().map(move |role| goal_in(slots, role, game))
    }

    /// Fills `rows` with a bit for each fact of the first games. Each game has `facts.div_ceil(64)` words.
    pub fn write_facts(&self, rows: &mut [u64]) {
        let facts = &self.numbering.facts.indices;
        let wires = facts.iter().map(|&fact| Wire::from(1 + fact));
        self.isa.enter(
            #[inline(always)]
            || transpose::write_rows(&self.slots, wires, rows, facts.len().div_ceil(64)),
        );
    }

    /// Fills `rows` with a bit for each legal move of the first games. Each role of each game has
    /// `most_moves.div_ceil(64)` words, and those past its own moves are left as they were.
    pub fn write_legal_moves(&self, rows: &mut [u64]) {
        let (roles, words) = (&self.network.0.roles, self.numbering.most_moves().div_ceil(64));
        for (number, (role, sorted)) in roles.iter().zip(&self.numbering.moves).enumerate() {
            let wires = sorted.indices.iter().map(|&index| role.legal[index]);
            let rows = rows.get_mut(number * words..).unwrap_or_default();
            self.isa.enter(
                #[inline(always)]
                || transpose::write_rows(&self.slots, wires, rows, roles.len() * words),
            );
        }
    }
}
