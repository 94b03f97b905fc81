//! The commands that start a game from something other than an empty board.

use std::fs::{self, File};

use go_core::{Board, Color, Game, Move, PointSet, Position};
use go_sgf::{Collection, Replay};

use super::arguments::{Failure, count, vertex};
use super::excerpt;
use super::handicap::{self, Handicap};
use super::session::{Reply, Session, list};

impl Session {
    pub(super) fn fixed_handicap(&mut self, words: &[&str]) -> Reply {
        let (size, stones) = (self.game.size(), count(words[0])? as usize);
        let refusal = || wrong_number(stones, handicap::most_fixed(size));
        self.place_handicap(handicap::fixed(size, stones).ok_or_else(refusal)?)
    }

    pub(super) fn place_free_handicap(&mut self, words: &[&str]) -> Reply {
        let (size, stones) = (self.game.size(), count(words[0])? as usize);
        if !(2..size.area()).contains(&stones) {
            return Err(wrong_number(stones, size.area() - 1));
        }
        self.place_handicap(handicap::free(size, stones))
    }

    pub(super) fn set_free_handicap(&mut self, words: &[&str]) -> Reply {
        let (size, bad_list) = (self.game.size(), |why| Failure::standard("bad vertex list", why));
        let mut stones = PointSet::empty(size);
        for word in words {
            match vertex(word, size)? {
                Move::Play(point) if !stones.contains(point) => stones.insert(point),
                Move::Play(point) => return Err(bad_list(format!("{point} is repeated"))),
                Move::Pass => return Err(bad_list("a pass is no stone".to_owned())),
            }
        }
        if !(2..size.area()).contains(&stones.len()) {
            return Err(bad_list(format!("a handicap has 2 to {} stones", size.area() - 1)));
        }
        self.place_handicap(stones)?;
        self.handicap = Handicap::Listed(stones.len());
        Ok(String::new())
    }

    fn place_handicap(&mut self, stones: PointSet) -> Reply {
        if *self.game.board() != Board::new(stones.size()) {
            return Err(Failure::standard("board not empty", "a handicap comes before any stone"));
        }
        let board =
            Board::from_stones(stones, PointSet::empty(stones.size())).map_err(Failure::new)?;
        self.game = Game::from_position(Position::from_board(board, Color::White))
            .with_rules(self.game.rules());
        self.handicap = Handicap::Certain(stones.len());
        Ok(list(stones))
    }

    /// GTP has no quoting, so a name with spaces arrives as several words.
    pub(super) fn loadsgf(&mut self, words: &[&str]) -> Reply {
        let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
        let (name, moves) = match words {
            [name @ .., last] if !name.is_empty() && is_number(last) => {
                (name.join(" "), last.parse().unwrap_or(usize::MAX).saturating_sub(1))
            }
            _ => (words.join(" "), usize::MAX),
        };
        let refusal =
            |why| Failure::new(format_args!("cannot load file {}: {why}", excerpt(&name)));
        self.load(&name, moves).map_err(refusal)?;
        Ok(self.game.position().to_move().to_string())
    }

    fn load(&mut self, name: &str, moves: usize) -> Result<(), Box<dyn std::error::Error>> {
        // A pipe or a terminal might never answer, or might be our own input.
        if !fs::metadata(name)?.is_file() {
            return Err("it is not a plain file".into());
        }
        let record = Collection::read_from(File::open(name)?)?;
        let mut replay = Replay::new(record.first())?;
        let named = if self.overrides_records { Ok(None) } else { replay.ruleset() };
        let rules = named.clone().ok().flatten().unwrap_or(self.rules);
        replay = replay.with_rules(rules);
        replay.advance_to(moves)?;
        self.engine.check_size(replay.game().size())?;

        self.komi = replay.komi()?.unwrap_or(self.komi);
        self.warning =
            named.err().map(|unknown| format!("warning: {unknown}; taking {rules} rules"));
        // A record that ends before its first move leaves the handicap to the moves that follow.
        let handicap = match (replay.handicap_stones(), replay.moves_played()) {
            (0, 0) => Handicap::Unstated,
            (stones, _) => Handicap::Certain(stones),
        };
        self.start(replay.into_game());
        self.handicap = handicap;
        Ok(())
    }
}

fn wrong_number(stones: usize, most: usize) -> Failure {
    let cause = match most {
        0 => "this board has no fixed handicap".to_owned(),
        _ => format!("{stones} is not from 2 to {most}"),
    };
    Failure::standard("invalid number of stones", cause)
}
