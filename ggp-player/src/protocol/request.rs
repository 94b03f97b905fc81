//! A game manager's messages.

use std::time::Duration;

use gdl::Rules;
use gdl::kif::{self, Expression};

use super::Refusal;

/// A longer clock is taken as this one, which is over a week.
const MAX_SECONDS: f64 = 1e6;

#[derive(Debug)]
pub(super) enum Request {
    Ping,
    Info,
    Preview,
    Start(Start),
    /// `moves` is empty on the first turn.
    Play {
        id: String,
        moves: Vec<String>,
    },
    Stop {
        id: String,
        moves: Vec<String>,
    },
    Abort {
        id: String,
    },
    /// A `PLAY` or `STOP` that has percepts in place of the moves.
    GdlII {
        id: String,
    },
}

#[derive(Debug)]
pub(super) struct Start {
    pub(super) id: String,
    pub(super) role: usize,
    pub(super) rules: Rules,
    pub(super) start_clock: Duration,
    pub(super) play_clock: Duration,
}

impl Request {
    pub(super) fn read(text: &str) -> Result<Self, Refusal> {
        let expressions = kif::read(text)?;
        let (verb, arguments) = match &expressions[..] {
            [] => return Ok(Self::Ping),
            [only] => only.items().and_then(<[_]>::split_first),
            _ => None,
        }
        .ok_or(Refusal::new("a request is one list, such as (INFO)"))?;
        let usage = |form| Err(Refusal::new(format!("the request must be {form}")));
        match (&*verb.word().unwrap_or_default().to_ascii_uppercase(), arguments) {
            ("PING", []) => Ok(Self::Ping),
            ("INFO", []) => Ok(Self::Info),
            ("PREVIEW", [sheet, time]) => clock(time).and(rules(sheet)).map(|_| Self::Preview),
            ("START", [name, role, sheet, start, play]) => {
                let (id, start_clock, play_clock) = (id(name)?, clock(start)?, clock(play)?);
                let rules = rules(sheet)?;
                let unknown =
                    || Refusal::new(format!("the rules have no role `{}`", role.excerpt()));
                let role = rules.find_role(&role.to_string()).ok_or_else(unknown)?;
                Ok(Self::Start(Start { id, role, rules, start_clock, play_clock }))
            }
            ("PLAY", [name, made]) => Ok(Self::Play { id: id(name)?, moves: moves(made)? }),
            ("STOP", [name, made]) => Ok(Self::Stop { id: id(name)?, moves: moves(made)? }),
            ("ABORT", [name]) => Ok(Self::Abort { id: id(name)? }),
            ("PLAY" | "STOP", [name, _turn, _move, _percepts]) => Ok(Self::GdlII { id: id(name)? }),
            ("PING", _) => usage("(PING)"),
            ("INFO", _) => usage("(INFO)"),
            ("PREVIEW", _) => usage("(PREVIEW (RULES) CLOCK)"),
            ("START", _) => usage("(START MATCH ROLE (RULES) STARTCLOCK PLAYCLOCK)"),
            ("PLAY", _) => usage("(PLAY MATCH (MOVES)) or (PLAY MATCH NIL)"),
            ("STOP", _) => usage("(STOP MATCH (MOVES))"),
            ("ABORT", _) => usage("(ABORT MATCH)"),
            _ => Err(expected(verb, "INFO, PREVIEW, START, PLAY, STOP or ABORT")),
        }
    }
}

fn expected(found: &Expression<'_>, wanted: &str) -> Refusal {
    Refusal::new(format!("`{}` is not {wanted}", found.excerpt()))
}

fn id(expression: &Expression<'_>) -> Result<String, Refusal> {
    expression.word().map(String::from).ok_or_else(|| expected(expression, "the name of a match"))
}

fn rules(expression: &Expression<'_>) -> Result<Rules, Refusal> {
    Ok(Rules::new(expression.items().ok_or_else(|| expected(expression, "a list of rules"))?)?)
}

fn clock(expression: &Expression<'_>) -> Result<Duration, Refusal> {
    let seconds = expression.word().and_then(|word| word.parse::<f64>().ok());
    let seconds = seconds.filter(|seconds| seconds.is_finite() && *seconds >= 0.0);
    let clock = seconds.map(|seconds| Duration::from_secs_f64(seconds.min(MAX_SECONDS)));
    clock.ok_or_else(|| expected(expression, "a number of seconds"))
}

fn moves(expression: &Expression<'_>) -> Result<Vec<String>, Refusal> {
    match (expression.items(), expression.word()) {
        (Some(moves), _) => Ok(moves.iter().map(Expression::to_string).collect()),
        (_, Some(word)) if word.eq_ignore_ascii_case("nil") => Ok(Vec::new()),
        _ => Err(expected(expression, "NIL or a list of moves")),
    }
}
