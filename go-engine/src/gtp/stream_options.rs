//! The arguments of the four analysis commands.

use std::time::Duration;

use go_core::{Color, Game, Move, Size};

use super::arguments::{Failure, count, parse, vertex};
use super::excerpt;
use crate::search::Restrictions;

/// Whose commands these are. They differ in how a line is written, and KataGo's have more options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    Leela,
    Kata,
}

/// What a command asked for, which the server has still to run.
#[derive(Clone, Debug)]
pub(super) struct Stream {
    pub(super) dialect: Dialect,
    pub(super) ends_in_move: bool,
    pub(super) color: Color,
    pub(super) interval: Duration,
    pub(super) max_moves: usize,
    pub(super) restrictions: Restrictions,
    pub(super) extras: Extras,
}

/// The fields that KataGo's commands write only when asked.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extras {
    pub(super) root_info: bool,
    pub(super) ownership: bool,
    pub(super) ownership_stdev: bool,
    pub(super) moves_ownership: bool,
    pub(super) moves_ownership_stdev: bool,
    pub(super) pv_visits: bool,
    pub(super) pv_edge_visits: bool,
}

impl Extras {
    fn flag(&mut self, lowercase_name: &str) -> Option<&mut bool> {
        Some(match lowercase_name {
            "rootinfo" => &mut self.root_info,
            "ownership" => &mut self.ownership,
            "ownershipstdev" => &mut self.ownership_stdev,
            "movesownership" => &mut self.moves_ownership,
            "movesownershipstdev" => &mut self.moves_ownership_stdev,
            "pvvisits" => &mut self.pv_visits,
            "pvedgevisits" => &mut self.pv_edge_visits,
            _ => return None,
        })
    }
}

impl Stream {
    /// Reads the arguments, in any order.
    pub(super) fn read(
        words: &[&str],
        game: &Game,
        dialect: Dialect,
        ends_in_move: bool,
    ) -> Result<Self, Failure> {
        let mut stream = Self {
            dialect,
            ends_in_move,
            color: game.position().to_move(),
            interval: Duration::from_secs(1),
            max_moves: usize::MAX,
            restrictions: Restrictions::default(),
            extras: Extras::default(),
        };
        let hundredths = |count: u32| Duration::from_millis(10) * count.max(1);
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let mut next = || words.next().copied().unwrap_or("");
            match (&*word.to_ascii_lowercase(), word.parse(), word.parse()) {
                (_, Ok(color), _) => stream.color = color,
                (_, _, Ok(number)) => stream.interval = hundredths(number),
                ("interval", ..) => stream.interval = hundredths(count(next())?),
                ("maxmoves", ..) => stream.max_moves = count(next())?.max(1) as usize,
                // Every move that has a visit is shown anyway.
                ("minmoves", ..) => _ = count(next())?,
                (name @ ("avoid" | "allow"), ..) => {
                    let (color, listed, depth) =
                        (parse(next())?, moves(next(), game.size())?, count(next())?);
                    let all = game.size().points().map(Move::Play).chain([Move::Pass]);
                    for play in all.filter(|play| listed.contains(play) == (name == "avoid")) {
                        stream.restrictions.forbid(game.size(), color, play, depth);
                    }
                }
                (name, ..) => match stream.extras.flag(name).filter(|_| dialect == Dialect::Kata) {
                    Some(flag) => *flag = parse(&next().to_ascii_lowercase())?,
                    None => return Err(unknown(word, dialect)),
                },
            }
        }
        Ok(stream)
    }
}

/// A list with commas. Leela Zero also takes `resign` there, which no search looks at.
fn moves(list: &str, size: Size) -> Result<Vec<Move>, Failure> {
    let is_move = |word: &&str| !word.is_empty() && !word.eq_ignore_ascii_case("resign");
    list.split(',').filter(is_move).map(|word| vertex(word, size)).collect()
}

fn unknown(word: &str, dialect: Dialect) -> Failure {
    let extras = match dialect {
        Dialect::Leela => "",
        Dialect::Kata => {
            "; and rootInfo, ownership, ownershipStdev, movesOwnership, movesOwnershipStdev, pvVisits and \
             pvEdgeVisits, each with true or false"
        }
    };
    Failure::new(format_args!(
        "syntax error: {}: the arguments are a colour, an interval, minmoves N, maxmoves N, and avoid or \
         allow with COLOR VERTEX,... DEPTH{extras}",
        excerpt(word)
    ))
}
