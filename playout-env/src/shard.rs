//! A run of games that one thread steps: what each kind of game supplies, and what all have in common.

use fastrand::Rng;

use crate::unpack::Unpacker;
use crate::{Autoreset, Error, Outputs, Shape};

/// The games of one shard. Its slices have the games first, and its rows of bits are padded to whole words.
pub(crate) trait Games: Send + Sync {
    /// Plays each game's actions, which are legal unless it `is_over`, and then it may do anything. Sets `done`, and
    /// any `rewards` that are not 0.
    fn play(&mut self, actions: &[u32], is_over: &[bool], rewards: &mut [f32], done: &mut [bool]);

    /// Starts again the games that are `chosen`. It follows every `play`, and the bits need be right only after it.
    fn restart(&mut self, chosen: &[bool]);

    /// Fills `observations`.
    fn observe(&self, unpacker: Unpacker, observations: &mut [bool]);

    /// A row for each player of each game.
    fn legal(&self) -> &[u64];

    /// The rule that an action breaks, which is in range.
    fn why_illegal(&self, game: usize, player: usize, action: u32) -> String;

    /// Whether an action need only be in range.
    fn allows_illegal(&self) -> bool {
        false
    }

    /// Seeds the chance events of a game, from its next restart on.
    fn seed(&mut self, _game: usize, _seed: u64) {}
}

pub(crate) struct Shard {
    games: Box<dyn Games>,
    shape: Shape,
    unpacker: Unpacker,
    autoreset: Autoreset,
    /// The games that wait for the next step to restart them.
    is_over: Vec<bool>,
    samplers: Vec<Rng>,
}

impl Shard {
    pub(crate) fn new(
        games: Box<dyn Games>,
        shape: Shape,
        unpacker: Unpacker,
        autoreset: Autoreset,
    ) -> Self {
        let (is_over, samplers) = (vec![false; shape.games], vec![Rng::with_seed(0); shape.games]);
        Self { games, shape, unpacker, autoreset, is_over, samplers }
    }

    pub(crate) fn seed(&mut self, seeds: &mut impl Iterator<Item = u64>) {
        for (game, (sampler, seed)) in self.samplers.iter_mut().zip(seeds).enumerate() {
            let mut rng = Rng::with_seed(seed);
            self.games.seed(game, rng.u64(..));
            *sampler = rng.fork();
        }
    }

    pub(crate) fn restart(&mut self) {
        self.is_over.fill(true);
        self.games.restart(&self.is_over);
        self.is_over.fill(false);
    }

    /// The place in `actions` of the first that may not be played.
    pub(crate) fn find_illegal(&self, actions: &[u32]) -> Option<usize> {
        let (Shape { players, actions: range, .. }, allows_illegal) =
            (self.shape, self.games.allows_illegal());
        let rows = self.games.legal().chunks_exact(range.div_ceil(64));
        rows.zip(actions).enumerate().position(|(place, (row, &action))| {
            let action = action as usize;
            action >= range
                || !(allows_illegal || has_bit(row, action) || self.is_over[place / players])
        })
    }

    /// `first_game` is the number in the whole batch of this shard's first.
    pub(crate) fn refusal(&self, first_game: usize, place: usize, action: u32) -> Error {
        let (game, player) = (place / self.shape.players, place % self.shape.players);
        let cause = if (action as usize) < self.shape.actions {
            self.games.why_illegal(game, player, action)
        } else {
            format!("actions go from 0 to {}", self.shape.actions - 1)
        };
        Error::IllegalAction { game: first_game + game, action, cause }
    }

    pub(crate) fn step(&mut self, actions: &[u32], outputs: Outputs<'_>) {
        let Outputs { observations, legal, rewards, done } = outputs;
        rewards.fill(0.0);
        self.games.play(actions, &self.is_over, rewards, done);
        match self.autoreset {
            Autoreset::SameStep => self.games.restart(done),
            Autoreset::NextStep => {
                self.games.restart(&self.is_over);
                let results = done.iter_mut().zip(rewards.chunks_exact_mut(self.shape.rewards));
                for (is_over, (done, rewards)) in self.is_over.iter_mut().zip(results) {
                    if *is_over {
                        *done = false;
                        rewards.fill(0.0);
                    }
                    *is_over = *done;
                }
            }
        }
        self.observe(observations, legal);
    }

    pub(crate) fn observe(&self, observations: &mut [bool], legal: &mut [bool]) {
        let Shape { players, actions, .. } = self.shape;
        self.games.observe(self.unpacker, observations);
        self.unpacker.unpack(self.games.legal(), legal, actions);
        let masks = legal.chunks_exact_mut(players * actions).zip(&self.is_over);
        if self.autoreset == Autoreset::NextStep {
            masks.filter(|&(_, &is_over)| is_over).for_each(|(mask, _)| mask.fill(true));
        }
    }

    pub(crate) fn sample(&mut self, actions: &mut [u32]) {
        let mut rows = self.games.legal().chunks_exact(self.shape.actions.div_ceil(64));
        for (actions, sampler) in
            actions.chunks_exact_mut(self.shape.players).zip(&mut self.samplers)
        {
            actions
                .iter_mut()
                .zip(&mut rows)
                .for_each(|(action, row)| *action = draw(row, sampler));
        }
    }
}

#[inline]
pub(crate) fn has_bit(row: &[u64], bit: usize) -> bool {
    row[bit / 64] >> (bit % 64) & 1 == 1
}

#[inline]
pub(crate) fn flip_bit(row: &mut [u64], bit: usize) {
    row[bit / 64] ^= 1 << (bit % 64);
}

/// The places of `chosen` that are true.
pub(crate) fn places(chosen: &[bool]) -> impl Iterator<Item = usize> {
    (0..chosen.len()).filter(|&place| chosen[place])
}

/// One of the set bits, each with the same chance, or 0 if there is none.
fn draw(row: &[u64], rng: &mut Rng) -> u32 {
    let count: u32 = row.iter().map(|word| word.count_ones()).sum();
    let mut rank = rng.u32(..count.max(1));
    for (first, &word) in (0..).step_by(64).zip(row) {
        match rank.checked_sub(word.count_ones()) {
            Some(rest) => rank = rest,
            None => {
                return first + (0..rank).fold(word, |word, _| word & (word - 1)).trailing_zeros();
            }
        }
    }
    0
}
