//! A GDL game as an environment.

use gdl::{Lockstep, MAX_MOVES, Network, StateMachine};
use go_simd::{Isa, MissingIsa};

use crate::env::Sharding;
use crate::shard::{Games, places};
use crate::unpack::Unpacker;
use crate::{Env, Error, Options, Shape};

impl Env {
    /// Games of a grounded rule sheet. Every role acts in every step. Actions and the observation's facts go by
    /// [`Network::numbering`]. When a game ends, each role's reward is its goal divided by 100.
    pub fn gdl(network: &Network, options: &Options) -> Result<Self, Error> {
        let isa = match options.isa {
            Isa::Avx2 => gdl::Isa::Avx2,
            Isa::Avx512 => gdl::Isa::Avx512,
            _ => gdl::Isa::Portable,
        };
        let lockstep = Lockstep::new(network, isa).ok_or(MissingIsa(options.isa))?;
        let (roles, numbering) = (network.machine().rules().roles().to_vec(), lockstep.numbering());
        let (players, observation, actions) =
            (roles.len(), numbering.facts().len(), numbering.most_moves());
        match observation {
            _ if lockstep.is_over(0) => return Err(Error::NoMoves),
            0 => return Err(Error::NoFacts),
            _ => {}
        }
        let shape = Shape { games: options.games, observation, players, actions, rewards: players };
        let (fact_words, move_words) = (observation.div_ceil(64), players * actions.div_ceil(64));
        let bytes = lockstep.bytes() + Lockstep::GAMES * 8 * (fact_words + move_words);
        Self::new(shape, options, Sharding { games: Lockstep::GAMES, bytes }, |games, _| GdlGames {
            lockstep: lockstep.clone(),
            roles: roles.clone(),
            moves: vec![0; games],
            facts: vec![0; games * fact_words],
            legal: vec![0; games * move_words],
        })
    }
}

struct GdlGames {
    lockstep: Lockstep,
    roles: Vec<String>,
    /// The length of each game so far.
    moves: Vec<u32>,
    facts: Vec<u64>,
    legal: Vec<u64>,
}

impl Games for GdlGames {
    fn play(&mut self, actions: &[u32], _: &[bool], rewards: &mut [f32], done: &mut [bool]) {
        self.lockstep.play(actions);
        for (game, (moves, done)) in self.moves.iter_mut().zip(&mut *done).enumerate() {
            *moves += 1;
            *done = self.lockstep.is_over(game) || *moves >= MAX_MOVES;
        }
        for game in places(done) {
            let goals =
                rewards[game * self.roles.len()..].iter_mut().zip(self.lockstep.goals(game));
            goals.for_each(|(reward, goal)| *reward = f32::from(goal) / 100.0);
        }
    }

    fn restart(&mut self, chosen: &[bool]) {
        self.lockstep.restart(places(chosen).inspect(|&game| self.moves[game] = 0));
        self.lockstep.write_facts(&mut self.facts);
        self.lockstep.write_legal_moves(&mut self.legal);
    }

    fn observe(&self, unpacker: Unpacker, observations: &mut [bool]) {
        unpacker.unpack(&self.facts, observations, self.lockstep.numbering().facts().len());
    }

    fn legal(&self) -> &[u64] {
        &self.legal
    }

    fn why_illegal(&self, _: usize, player: usize, action: u32) -> String {
        let (role, moves) = (
            &self.roles[player],
            self.lockstep.numbering().moves().nth(player).unwrap_or_default(),
        );
        match moves.get(action as usize) {
            Some(spelling) => format!("{role} may not play {spelling} now"),
            None => format!("the actions of {role} go from 0 to {}", moves.len() - 1),
        }
    }
}
