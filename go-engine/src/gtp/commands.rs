//! The table of GTP commands.

use super::arguments::{Failure, parse};
use super::session::{Reply, Session, list};
use super::stream_options::Dialect;
use super::{excerpt, time};

/// A command's usage, with a word for each argument or `...` for any more, and what it does. It reads all
/// its arguments before it changes anything.
type Command = (&'static str, fn(&mut Session, &[&str]) -> Reply);

const COMMANDS: &[Command] = &[
    ("protocol_version", |_, _| Ok("2".to_owned())),
    ("name", |_, _| Ok("Playout".to_owned())),
    ("version", |session, _| Ok(session.version.clone())),
    ("known_command NAME", |_, words| Ok(find(words[0]).is_some().to_string())),
    ("list_commands", |_, _| Ok(COMMANDS.iter().map(name).collect::<Vec<_>>().join("\n"))),
    ("quit", Session::quit),
    ("boardsize SIZE", Session::set_size),
    ("clear_board", Session::clear_board),
    ("komi POINTS", Session::set_komi),
    ("fixed_handicap STONES", Session::fixed_handicap),
    ("place_free_handicap STONES", Session::place_free_handicap),
    ("set_free_handicap ...", Session::set_free_handicap),
    ("loadsgf FILE ...", Session::loadsgf),
    ("play COLOR VERTEX", Session::play),
    ("genmove COLOR", Session::genmove),
    ("reg_genmove COLOR", Session::reg_genmove),
    ("kgs-genmove_cleanup COLOR", Session::genmove_cleanup),
    ("lz-analyze ...", |session, words| session.ask_for_stream(words, Dialect::Leela, false)),
    ("lz-genmove_analyze ...", |session, words| {
        session.ask_for_stream(words, Dialect::Leela, true)
    }),
    ("kata-analyze ...", |session, words| session.ask_for_stream(words, Dialect::Kata, false)),
    ("kata-genmove_analyze ...", |session, words| {
        session.ask_for_stream(words, Dialect::Kata, true)
    }),
    ("kgs-rules NAME", Session::set_kgs_rules),
    ("kata-set-rules RULES ...", Session::set_kata_rules),
    ("kata-set-rule RULE VALUE", Session::set_kata_rule),
    ("kata-get-rules", Session::get_kata_rules),
    ("kgs-game_over", Session::end_game),
    ("cputime", |_, _| cpu_seconds()),
    ("time_settings MAIN PERIOD STONES", |session, words| done(session.clocks.set_standard(words))),
    ("kgs-time_settings SYSTEM ...", |session, words| done(session.clocks.set_kgs(words))),
    ("kata-time_settings SYSTEM ...", |session, words| done(session.clocks.set_kata(words))),
    ("kata-list_time_settings", |_, _| Ok(time::SYSTEMS.to_owned())),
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

fn cpu_seconds() -> Reply {
    let time = cpu_time::ProcessTime::try_now().map_err(Failure::new)?;
    Ok(format!("{:.3}", time.as_duration().as_secs_f64()))
}

impl Session {
    pub(super) fn run(&mut self, name: &str, arguments: &[&str]) -> Reply {
        let unknown = || Failure::standard("unknown command", excerpt(name));
        let (usage, command) = find(name).ok_or_else(unknown)?;
        let (fixed, takes_more) = (usage.trim_end_matches(" ..."), usage.ends_with("..."));
        let needed = fixed.matches(' ').count();
        if arguments.len() < needed || (arguments.len() > needed && !takes_more) {
            return Err(Failure::new(format_args!("syntax error: the form is \"{usage}\"")));
        }
        let reply = command(self, arguments)?;
        // A clock is set before the game starts, so this costs none of its time. If the evaluator fails, the
        // next search says so.
        if self.clocks.is_set() {
            let _ = self.engine.warm_up(self.game.size());
        }
        Ok(reply)
    }
}
