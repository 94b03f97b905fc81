//! What each GTP command does.

use go_core::{Color, Game, Komi, Move, PointSet, Size};

use super::arguments::{Failure, parse, size, vertex};
use super::excerpt;
use super::time::Clocks;
use crate::{Choice, Decision, Engine, Status};

/// The game that a controller and the engine share.
#[derive(Debug)]
pub(super) struct Session {
    engine: Engine,
    pub(super) game: Game,
    pub(super) komi: Komi,
    clocks: Clocks,
    pub(super) has_quit: bool,
    /// The search that the last command made, for the log.
    pub(super) decision: Option<Decision>,
}

type Reply = Result<String, Failure>;

/// A command's usage, with a word for each argument or `...` for any more, and what it does. It reads all
/// its arguments before it changes anything.
type Command = (&'static str, fn(&mut Session, &[&str]) -> Reply);

const COMMANDS: &[Command] = &[
    ("protocol_version", |_, _| Ok("2".to_owned())),
    ("name", |_, _| Ok("Playout".to_owned())),
    ("version", |_, _| Ok(env!("CARGO_PKG_VERSION").to_owned())),
    ("known_command NAME", |_, words| Ok(find(words[0]).is_some().to_string())),
    ("list_commands", |_, _| Ok(COMMANDS.iter().map(name).collect::<Vec<_>>().join("\n"))),
    ("quit", Session::quit),
    ("boardsize SIZE", Session::set_size),
    ("clear_board", |session, _| session.start_game(session.game.size())),
    ("komi POINTS", Session::set_komi),
    ("play COLOR VERTEX", Session::play),
    ("genmove COLOR", Session::genmove),
    ("reg_genmove COLOR", Session::reg_genmove),
    ("kgs-genmove_cleanup COLOR", Session::genmove_cleanup),
    ("time_settings MAIN PERIOD STONES", |session, words| done(session.clocks.set_standard(words))),
    ("kgs-time_settings SYSTEM ...", |session, words| done(session.clocks.set_kgs(words))),
    ("time_left COLOR SECONDS STONES", |session, words| done(session.clocks.set_left(words))),
    ("undo", Session::undo),
    ("showboard", Session::showboard),
    ("final_score", Session::final_score),
    ("final_status_list STATUS", Session::final_status_list),
    ("list_stones COLOR", |session, words| Ok(list(session.game.board().stones(parse(words[0])?)))),
    ("is_legal COLOR VERTEX", Session::is_legal),
    ("all_legal COLOR", Session::all_legal),
    ("captures COLOR", |session, words| Ok(session.game.captures(parse(words[0])?).to_string())),
    ("get_komi", |session, _| Ok(format!("{:?}", session.komi.get()))),
    ("query_boardsize", |session, _| Ok(session.game.size().to_string())),
];

fn name(command: &Command) -> &'static str {
    command.0.split_once(' ').map_or(command.0, |(name, _)| name)
}

fn find(wanted: &str) -> Option<&'static Command> {
    COMMANDS.iter().find(|command| name(command) == wanted)
}

fn done(outcome: Result<(), Failure>) -> Reply {
    outcome.map(|()| String::new())
}

/// From the top row down, as GNU Go lists points.
fn list(points: PointSet) -> String {
    let mut points: Vec<_> = points.iter().collect();
    points.sort_by_key(|point| std::cmp::Reverse(point.row()));
    points.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

impl Session {
    pub(super) fn new(engine: Engine) -> Self {
        let (game, komi) = (Game::new(Size::NINETEEN), Komi::default());
        Self { engine, game, komi, clocks: Clocks::default(), has_quit: false, decision: None }
    }

    pub(super) fn run(&mut self, name: &str, arguments: &[&str]) -> Reply {
        let unknown = || Failure::standard("unknown command", excerpt(name));
        let (usage, command) = find(name).ok_or_else(unknown)?;
        let (fixed, takes_more) = (usage.trim_end_matches(" ..."), usage.ends_with("..."));
        let needed = fixed.matches(' ').count();
        if arguments.len() < needed || (arguments.len() > needed && !takes_more) {
            return Err(Failure::new(format_args!("syntax error: the form is \"{usage}\"")));
        }
        command(self, arguments)
    }

    fn quit(&mut self, _: &[&str]) -> Reply {
        self.has_quit = true;
        Ok(String::new())
    }

    fn set_size(&mut self, words: &[&str]) -> Reply {
        let size = size(words[0])?;
        self.engine.check_size(size).map_err(|why| Failure::standard("unacceptable size", why))?;
        self.start_game(size)
    }

    fn start_game(&mut self, size: Size) -> Reply {
        self.game = Game::new(size);
        self.clocks.restart();
        self.engine.forget();
        Ok(String::new())
    }

    fn set_komi(&mut self, words: &[&str]) -> Reply {
        self.komi = parse(words[0])?;
        Ok(String::new())
    }

    fn play(&mut self, words: &[&str]) -> Reply {
        self.record(parse(words[0])?, vertex(words[1], self.game.size())?)?;
        Ok(String::new())
    }

    /// Takes a longer repetition, since the controller's rules may allow it.
    fn record(&mut self, color: Color, next: Move) -> Result<(), Failure> {
        let illegal =
            |why| Failure::standard("illegal move", format_args!("{color} {next}: {why}"));
        self.game.play_allowing_repetition(color, next).map(drop).map_err(illegal)
    }

    fn search(&mut self, color: Color) -> Result<Choice, Failure> {
        let decision = match self.clocks.of(color) {
            Some(clock) => self.engine.choose_on_clock(&self.game, color, self.komi, clock)?,
            None => self.engine.choose(&self.game, color, self.komi)?,
        };
        Ok(self.decision.insert(decision).choice)
    }

    fn genmove(&mut self, words: &[&str]) -> Reply {
        let color = parse(words[0])?;
        let choice = self.search(color)?;
        if let (Some(clock), Some(decision)) = (self.clocks.of(color), &self.decision) {
            clock.spend(self.game.board(), self.engine.settings().lag, decision.elapsed);
        }
        if let Choice::Move(chosen) = choice {
            self.record(color, chosen)?;
        }
        Ok(choice.to_string())
    }

    /// A regression test wants an answer that owes nothing to earlier searches.
    fn reg_genmove(&mut self, words: &[&str]) -> Reply {
        let color = parse(words[0])?;
        self.engine.forget();
        Ok(self.search(color)?.to_string())
    }

    fn genmove_cleanup(&mut self, words: &[&str]) -> Reply {
        let usual = std::mem::replace(&mut self.engine.settings_mut().captures_dead_stones, true);
        let reply = self.genmove(words);
        self.engine.settings_mut().captures_dead_stones = usual;
        reply
    }

    fn undo(&mut self, _: &[&str]) -> Reply {
        self.game
            .undo()
            .ok_or_else(|| Failure::standard("cannot undo", "no move has been made"))?;
        Ok(String::new())
    }

    fn showboard(&mut self, _: &[&str]) -> Reply {
        let [black, white] = Color::BOTH.map(|color| self.game.captures(color));
        let captures = format!("Black (X) has captured {black}, and White (O) {white}");
        Ok(format!("\n{:#}\n{captures}", self.game.board()))
    }

    fn final_score(&mut self, _: &[&str]) -> Reply {
        Ok(self.engine.final_score(self.game.board(), self.komi)?.to_string())
    }

    /// A line for each group.
    fn final_status_list(&mut self, words: &[&str]) -> Reply {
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
        let stones = pick(self.engine.final_status(board)?);
        let groups = Color::BOTH.into_iter().flat_map(|color| board.groups(color));
        Ok(groups.filter(|&group| group & stones == group).map(list).collect::<Vec<_>>().join("\n"))
    }

    fn is_legal(&mut self, words: &[&str]) -> Reply {
        let position = self.game.position().with_to_move(parse(words[0])?);
        Ok(u8::from(position.is_legal(vertex(words[1], position.size())?)).to_string())
    }

    fn all_legal(&mut self, words: &[&str]) -> Reply {
        Ok(list(self.game.position().with_to_move(parse(words[0])?).legal_points()))
    }
}
