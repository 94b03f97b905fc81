//! One game between a team and a single search. It has a process to itself, so that each side's CPU time is known.

use std::io::{self, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, bail, ensure};
use clap::{Args, value_parser};
use cpu_time::ProcessTime;
use ggp_merge::Team;
use ggp_player::{Player, Settings};
use go_core::Color;
use serde_json::{Value, json};

use super::lineup::{Lineup, Sharing};
use super::subject::Subject;
use super::{engine, with_network};
use crate::game::winner;

/// The leaves that each of go-engine's threads has in flight.
const LEAVES_IN_FLIGHT: u32 = 32;

/// Either side resigns below this chance to win, which spares the moves that decide nothing.
const RESIGN_BELOW: f64 = 0.1;

#[derive(Args)]
pub(crate) struct Duel {
    pub(super) team: Lineup,
    /// The playouts for a move of each worker, and of the single search.
    pub(super) each: u64,
    pub(super) alone: u64,
    /// The team's side: 0 if it is the first player, and otherwise 1.
    #[arg(value_parser = value_parser!(u8).range(..2))]
    pub(super) side: u8,
    pub(super) seed: u64,
    #[command(flatten)]
    pub(super) subject: Subject,
}

/// The sums of some games. Each array has the team first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Outcome {
    /// A draw counts 0.5.
    pub(super) wins: f64,
    pub(super) cpu_seconds: [f64; 2],
    pub(super) moves: [f64; 2],
}

impl Outcome {
    pub(super) fn to_json(self) -> Value {
        json!({ "wins": self.wins, "cpu_seconds": self.cpu_seconds, "moves": self.moves })
    }

    pub(super) fn from_json(row: &Value) -> Option<Self> {
        let pair = |field: &str| Some([row[field][0].as_f64()?, row[field][1].as_f64()?]);
        Some(Self {
            wins: row["wins"].as_f64()?,
            cpu_seconds: pair("cpu_seconds")?,
            moves: pair("moves")?,
        })
    }

    pub(super) fn add(&mut self, other: Self) {
        self.wins += other.wins;
        for side in 0..2 {
            self.cpu_seconds[side] += other.cpu_seconds[side];
            self.moves[side] += other.moves[side];
        }
    }

    /// Charges a side for one move.
    fn time<T>(&mut self, side: usize, search: impl FnOnce() -> T) -> io::Result<T> {
        let (start, found) = (ProcessTime::try_now()?, search());
        self.cpu_seconds[side] += start.try_elapsed()?.as_secs_f64();
        self.moves[side] += 1.0;
        Ok(found)
    }
}

impl Duel {
    /// What tells this game from all others.
    pub(super) fn name(&self) -> String {
        format!("{} {}", self.subject.title(), self.arguments().join(" "))
    }

    fn arguments(&self) -> [String; 5] {
        let Self { team, each, alone, side, seed, .. } = self;
        [team as &dyn ToString, each, alone, side, seed].map(ToString::to_string)
    }

    pub(super) fn play_in_a_process(&self) -> anyhow::Result<Outcome> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["merge", "duel"]).args(self.arguments()).args(self.subject.arguments());
        let printed = command.stderr(Stdio::inherit()).output()?.stdout;
        let outcome = serde_json::from_slice(&printed).ok().as_ref().and_then(Outcome::from_json);
        outcome.with_context(|| format!("the game `{}` has failed", self.name()))
    }

    pub(super) fn run(&self) -> anyhow::Result<()> {
        let outcome = self.subject.ground()?.map_or_else(|| self.at_go(), |game| self.at(&game))?;
        Ok(writeln!(io::stdout(), "{}", outcome.to_json())?)
    }

    fn at_go(&self) -> anyhow::Result<Outcome> {
        let (Lineup { sharing, workers, rule }, side) = (self.team, usize::from(self.side));
        let player = |budget, seed| match sharing {
            Sharing::Leaves => with_network(budget, seed),
            _ => engine(budget, seed),
        };
        let is_one_tree = matches!(sharing, Sharing::Tree | Sharing::Leaves);
        let mut team = player(Some(self.each * if is_one_tree { workers } else { 1 }), self.seed);
        if sharing == Sharing::Tree {
            team.settings_mut().batch = Some(LEAVES_IN_FLIGHT * u32::try_from(workers)?);
        } else {
            let helpers = Team::new().with_helpers((1..workers).map(|_| player(None, 0)));
            team = team.with_team(helpers.with_sharing(sharing == Sharing::Top), rule);
        }
        let (mut players, mut outcome) =
            ([team, player(Some(self.alone), self.seed + 1)], Outcome::default());
        players.rotate_right(side);
        players.iter_mut().for_each(|player| player.settings_mut().resign_below = RESIGN_BELOW);
        let won = winner(players.each_mut(), |color, search| {
            Ok(outcome.time(color.index() ^ side, search)??)
        })?;
        Ok(Outcome { wins: f64::from(won == Color::BOTH[side]), ..outcome })
    }

    fn at(&self, game: &ggp_player::Game) -> anyhow::Result<Outcome> {
        ensure!(game.rules().roles().len() == 2, "the game must have two roles");
        let (Lineup { sharing, workers, rule }, side) = (self.team, usize::from(self.side));
        if self.team.merging_rule().is_none() {
            bail!("in a GDL game a team shares `root` or `top`");
        }
        let player = |workers: u64, playouts, seed| {
            let mut settings = Settings::default();
            (settings.playouts, settings.seed) = (Some(workers * playouts), seed);
            (settings.threads, settings.rule) = (usize::try_from(workers)?.try_into()?, rule);
            settings.shares_trees = sharing == Sharing::Top;
            anyhow::Ok(Player::new(game, &settings))
        };
        let mut players =
            [player(workers, self.each, self.seed)?, player(1, self.alone, self.seed + 1)?];
        let (mut referee, mut outcome) = (game.machine(), Outcome::default());
        let mut state = referee.initial_state()?;
        while !referee.is_terminal(&state)? {
            let mut joint_move = Vec::new();
            for role in 0..2 {
                let (legal, facts) = (referee.legal_moves(&state, role)?, referee.facts(&state));
                let chosen = match legal[..] {
                    [only] => Some(only),
                    _ => {
                        let decision = outcome.time(role ^ side, || {
                            players[role ^ side].choose(&facts, role, None)
                        })??;
                        legal.into_iter().find(|&one| referee.spell(one) == decision.choice)
                    }
                };
                joint_move.push(chosen.context("a role has no legal move")?);
            }
            state = referee.next_state(&state, &joint_move)?;
        }
        let mut goal = |role| referee.goal_values(&state, role).map(|values| gdl::goal(&values));
        Ok(Outcome {
            wins: f64::from(goal(side)?.cmp(&goal(1 - side)?) as i8 + 1) / 2.0,
            ..outcome
        })
    }
}
