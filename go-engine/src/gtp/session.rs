//! The state that GTP commands share, and the commands that set it or ask about it.

use std::time::Instant;

use go_core::{Color, Game, KoRule, Komi, Move, PointSet, Ruleset, Size};

use super::arguments::{Failure, parse, size, vertex};
use super::excerpt;
use super::handicap::Handicap;
use super::stream_options::Stream;
use super::time::Clocks;
use crate::{Decision, Engine, Status, full_komi};

/// The game that a controller and the engine share.
#[derive(Debug)]
pub(super) struct Session {
    pub(super) engine: Engine,
    pub(super) game: Game,
    pub(super) komi: Komi,
    pub(super) handicap: Handicap,
    /// The rules of each new game. A loaded record's own hold until the next game starts.
    pub(super) rules: Ruleset,
    /// Whether `rules` hold for a record that names others, too.
    pub(super) overrides_records: bool,
    pub(super) ponders: bool,
    /// When the engine made its move, if that is the game's last.
    pub(super) moved_at: Option<Instant>,
    pub(super) clocks: Clocks,
    pub(super) version: String,
    /// What the last command has to say besides its reply, for the log.
    pub(super) warning: Option<String>,
    pub(super) has_quit: bool,
    /// The search that the last command made, for the log.
    pub(super) decision: Option<Decision>,
    /// The search that the last command asked for.
    pub(super) stream: Option<Stream>,
}

pub(super) type Reply = Result<String, Failure>;

/// From the top row down, as GNU Go lists points.
pub(super) fn list(points: PointSet) -> String {
    let mut points: Vec<_> = points.iter().collect();
    points.sort_by_key(|point| std::cmp::Reverse(point.row()));
    points.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

impl Session {
    pub(super) fn new(engine: Engine) -> Self {
        Self {
            engine,
            game: Game::new(Size::NINETEEN),
            komi: Komi::default(),
            handicap: Handicap::default(),
            rules: Ruleset::default(),
            overrides_records: false,
            ponders: false,
            moved_at: None,
            clocks: Clocks::default(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            warning: None,
            has_quit: false,
            decision: None,
            stream: None,
        }
    }

    pub(super) fn full_komi(&self) -> Komi {
        full_komi(self.game.rules(), self.komi, self.handicap.stones(&self.game))
    }

    pub(super) fn quit(&mut self, _: &[&str]) -> Reply {
        self.has_quit = true;
        Ok(String::new())
    }

    pub(super) fn set_size(&mut self, words: &[&str]) -> Reply {
        let size = size(words[0])?;
        self.engine.check_size(size).map_err(|why| Failure::standard("unacceptable size", why))?;
        self.start(Game::new(size).with_rules(self.rules));
        Ok(String::new())
    }

    pub(super) fn clear_board(&mut self, _: &[&str]) -> Reply {
        self.start(Game::new(self.game.size()).with_rules(self.rules));
        Ok(String::new())
    }

    pub(super) fn start(&mut self, game: Game) {
        (self.game, self.handicap, self.moved_at) = (game, Handicap::default(), None);
        self.clocks.restart();
        self.engine.forget();
    }

    pub(super) fn end_game(&mut self, _: &[&str]) -> Reply {
        self.moved_at = None;
        self.engine.forget();
        Ok(String::new())
    }

    pub(super) fn set_komi(&mut self, words: &[&str]) -> Reply {
        self.komi = parse(words[0])?;
        Ok(String::new())
    }

    pub(super) fn play(&mut self, words: &[&str]) -> Reply {
        self.record(parse(words[0])?, vertex(words[1], self.game.size())?)?;
        Ok(String::new())
    }

    /// Takes a longer repetition, since the controller's rules may allow it.
    pub(super) fn record(&mut self, color: Color, next: Move) -> Result<(), Failure> {
        let illegal =
            |why| Failure::standard("illegal move", format_args!("{color} {next}: {why}"));
        self.game.play_allowing_repetition(color, next).map_err(illegal)?;
        self.moved_at = None;
        Ok(())
    }

    pub(super) fn undo(&mut self, _: &[&str]) -> Reply {
        self.game
            .undo()
            .ok_or_else(|| Failure::standard("cannot undo", "no move has been made"))?;
        self.moved_at = None;
        Ok(String::new())
    }

    pub(super) fn showboard(&mut self, _: &[&str]) -> Reply {
        let [black, white] = Color::BOTH.map(|color| self.game.captures(color));
        let captures = format!("Black (X) has captured {black}, and White (O) {white}");
        Ok(format!("\n{:#}\n{captures}", self.game.board()))
    }

    pub(super) fn final_score(&mut self, _: &[&str]) -> Reply {
        let komi = self.full_komi();
        Ok(self.engine.final_count(&self.game, komi)?.score.to_string())
    }

    /// A line for each group.
    pub(super) fn final_status_list(&mut self, words: &[&str]) -> Reply {
        let pick: fn(Status) -> PointSet = match words[0].to_ascii_lowercase().as_str() {
            "alive" => |status| status.alive,
            "dead" => |status| status.dead,
            "seki" => |status| status.seki,
            _ => {
                let word = excerpt(words[0]);
                return Err(Failure::new(format_args!(
                    "syntax error: {word}: a status is alive, dead or seki"
                )));
            }
        };
        let (board, komi) = (self.game.board(), self.full_komi());
        let stones = pick(self.engine.final_count(&self.game, komi)?.status);
        let groups = Color::BOTH.into_iter().flat_map(|color| board.groups(color));
        Ok(groups.filter(|&group| group & stones == group).map(list).collect::<Vec<_>>().join("\n"))
    }

    pub(super) fn is_legal(&mut self, words: &[&str]) -> Reply {
        let (legal, play) =
            (self.playable_points(parse(words[0])?), vertex(words[1], self.game.size())?);
        Ok(u8::from(play.point().is_none_or(|point| legal.contains(point))).to_string())
    }

    pub(super) fn all_legal(&mut self, words: &[&str]) -> Reply {
        Ok(list(self.playable_points(parse(words[0])?)))
    }

    /// The points that `play` accepts.
    fn playable_points(&self, color: Color) -> PointSet {
        let mut rules = self.game.rules();
        rules.ko = KoRule::Simple;
        Game::from_position(*self.game.position()).with_rules(rules).legal_points(color)
    }
}
