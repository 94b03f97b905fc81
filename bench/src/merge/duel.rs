//! One game between a team of merged searches and a single search.

use anyhow::ensure;
use ggp_merge::{Rule, Team};
use ggp_player::{Contestant, Player, Settings, play_match};
use go_core::Color;

use super::engine;
use crate::game::winner;

pub(super) struct Duel {
    pub(super) workers: u64,
    pub(super) rule: Rule,
    /// The playouts for a move of each worker, and of the single search.
    pub(super) each: u64,
    pub(super) alone: u64,
    /// The team's side: 0 if it is the first player, and otherwise 1.
    pub(super) side: usize,
    pub(super) seed: u64,
}

impl Duel {
    /// 1 if the team wins at 9x9 Go, and otherwise 0.
    pub(super) fn at_go(&self) -> anyhow::Result<f64> {
        let team = Team::new().with_helpers((1..self.workers).map(|_| engine(None, 0)));
        let team = engine(Some(self.each), self.seed).with_team(team, self.rule);
        let mut players = [team, engine(Some(self.alone), self.seed + 1)];
        players.rotate_right(self.side);
        Ok(f64::from(
            winner(players.each_mut(), |_, search| Ok(search()?))? == Color::BOTH[self.side],
        ))
    }

    /// The team's score in a GDL game: 1 for a win, 0.5 for a draw and 0 for a loss.
    pub(super) fn at(&self, game: &ggp_player::Game) -> anyhow::Result<f64> {
        ensure!(game.rules().roles().len() == 2, "the game must have two roles");
        let player = |workers: u64, playouts, seed| {
            let mut settings = Settings::default();
            (settings.playouts, settings.seed) = (Some(workers * playouts), seed);
            (settings.threads, settings.rule) = (usize::try_from(workers)?.try_into()?, self.rule);
            anyhow::Ok(Contestant::Uct(Box::new(Player::new(game, &settings))))
        };
        let mut players =
            [player(self.workers, self.each, self.seed)?, player(1, self.alone, self.seed + 1)?];
        players.rotate_right(self.side);
        let goals = play_match(game, &mut players, 0)?.goals;
        Ok(f64::from(goals[self.side].cmp(&goals[1 - self.side]) as i8 + 1) / 2.0)
    }
}
