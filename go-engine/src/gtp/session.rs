//! The state that GTP commands share, and the commands that set it or ask about it.

use go_core::{Color, Game, Komi, Move, PointSet, Ruleset, Size};

use super::arguments::{Failure, parse, size, vertex};
use super::excerpt;
use super::streaming::Stream;
use super::time::Clocks;
use crate::{Decision, Engine, Rules, Status};

/// The game that a controller and the engine share.
#[derive(Debug)]
pub(super) struct Session {
    pub(super) engine: Engine,
    pub(super) game: Game,
    pub(super) komi: Komi,
    pub(super) handicap: usize,
    rules: Rules,
    /// The rules that a loaded record names. They hold until the next game starts.
    pub(super) record_rules: Option<Rules>,
    pub(super) clocks: Clocks,
    pub(super) version: String,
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
            handicap: 0,
            rules: Rules::default(),
            record_rules: None,
            clocks: Clocks::default(),
            version: env!("CARGO_PKG_VERSION").to_owned(),
            has_quit: false,
            decision: None,
            stream: None,
        }
    }

    pub(super) fn area_komi(&self) -> Komi {
        self.record_rules.unwrap_or(self.rules).area_komi(self.komi, self.handicap)
    }

    pub(super) fn quit(&mut self, _: &[&str]) -> Reply {
        self.has_quit = true;
        Ok(String::new())
    }

    pub(super) fn set_size(&mut self, words: &[&str]) -> Reply {
        let size = size(words[0])?;
        self.engine.check_size(size).map_err(|why| Failure::standard("unacceptable size", why))?;
        self.start(Game::new(size));
        Ok(String::new())
    }

    pub(super) fn clear_board(&mut self, _: &[&str]) -> Reply {
        self.start(Game::new(self.game.size()));
        Ok(String::new())
    }

    pub(super) fn start(&mut self, game: Game) {
        (self.game, self.handicap, self.record_rules) = (game, 0, None);
        self.clocks.restart();
        self.engine.forget();
    }

    pub(super) fn end_game(&mut self, _: &[&str]) -> Reply {
        self.engine.forget();
        Ok(String::new())
    }

    pub(super) fn set_rules(&mut self, words: &[&str]) -> Reply {
        (self.rules, self.record_rules) = (parse(words[0])?, None);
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
        self.game.play_allowing_repetition(color, next).map(drop).map_err(illegal)
    }

    pub(super) fn undo(&mut self, _: &[&str]) -> Reply {
        self.game
            .undo()
            .ok_or_else(|| Failure::standard("cannot undo", "no move has been made"))?;
        Ok(String::new())
    }

    pub(super) fn showboard(&mut self, _: &[&str]) -> Reply {
        let [black, white] = Color::BOTH.map(|color| self.game.captures(color));
        let captures = format!("Black (X) has captured {black}, and White (O) {white}");
        Ok(format!("\n{:#}\n{captures}", self.game.board()))
    }

    pub(super) fn final_score(&mut self, _: &[&str]) -> Reply {
        // Only a loaded record gives the game rules of its own.
        let rules = self.game.rules();
        let komi = if rules == Ruleset::default() {
            self.area_komi()
        } else {
            let bonus = rules.handicap.points(self.handicap) as f64;
            Komi::new(self.komi.get() + bonus).unwrap_or(self.komi)
        };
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
        let board = self.game.board();
        let stones = pick(self.engine.final_count(&self.game, self.komi)?.status);
        let groups = Color::BOTH.into_iter().flat_map(|color| board.groups(color));
        Ok(groups.filter(|&group| group & stones == group).map(list).collect::<Vec<_>>().join("\n"))
    }

    pub(super) fn is_legal(&mut self, words: &[&str]) -> Reply {
        let position = self.game.position().with_to_move(parse(words[0])?);
        Ok(u8::from(position.is_legal(vertex(words[1], position.size())?)).to_string())
    }

    pub(super) fn all_legal(&mut self, words: &[&str]) -> Reply {
        Ok(list(self.game.position().with_to_move(parse(words[0])?).legal_points()))
    }
}
