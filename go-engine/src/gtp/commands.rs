//! What each GTP command does.

use go_core::{Color, Game, Komi, Move, PointSet, Size};

use super::arguments::{Failure, parse, size, vertex};
use super::excerpt;
use crate::{Choice, Decision, Engine};

/// The game that a controller and the engine share.
#[derive(Debug)]
pub(super) struct Session {
    engine: Engine,
    pub(super) game: Game,
    pub(super) komi: Komi,
    pub(super) has_quit: bool,
    /// The search that the last command made, for the log.
    pub(super) decision: Option<Decision>,
}

type Reply = Result<String, Failure>;

/// A command's usage, with a word for each argument, and what it does. It reads all its arguments
/// before it changes anything.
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
    ("reg_genmove COLOR", |session, words| Ok(session.search(parse(words[0])?)?.to_string())),
    ("undo", Session::undo),
    ("showboard", Session::showboard),
    ("final_score", Session::final_score),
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

/// From the top row down, as GNU Go lists points.
fn list(points: PointSet) -> String {
    let mut points: Vec<_> = points.iter().collect();
    points.sort_by_key(|point| std::cmp::Reverse(point.row()));
    points.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

impl Session {
    pub(super) fn new(engine: Engine) -> Self {
        let (game, komi) = (Game::new(Size::NINETEEN), Komi::default());
        Self { engine, game, komi, has_quit: false, decision: None }
    }

    pub(super) fn run(&mut self, name: &str, arguments: &[&str]) -> Reply {
        let unknown = || Failure::standard("unknown command", excerpt(name));
        let (usage, command) = find(name).ok_or_else(unknown)?;
        if arguments.len() != usage.matches(' ').count() {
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
        let decision = self.engine.choose(&self.game, color, self.komi)?;
        Ok(self.decision.insert(decision).choice)
    }

    fn genmove(&mut self, words: &[&str]) -> Reply {
        let color = parse(words[0])?;
        let choice = self.search(color)?;
        if let Choice::Move(chosen) = choice {
            self.record(color, chosen)?;
        }
        Ok(choice.to_string())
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

    fn is_legal(&mut self, words: &[&str]) -> Reply {
        let position = self.game.position().with_to_move(parse(words[0])?);
        Ok(u8::from(position.is_legal(vertex(words[1], position.size())?)).to_string())
    }

    fn all_legal(&mut self, words: &[&str]) -> Reply {
        Ok(list(self.game.position().with_to_move(parse(words[0])?).legal_points()))
    }
}
