//! A game in progress, and the record that follows it.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use go_core::{Board, Color, Game, Komi, PointSet, Position, Ruleset, Size};
use go_engine::{Level, fixed_handicap, full_komi};
use go_sgf::{Collection, Node, Replay};

use super::Play;
use crate::output::{self, Output};
use crate::records;

/// How the engine's name in a record starts. Its level follows.
const ENGINE_NAME: &str = "Playout level ";

pub(super) struct Session {
    pub(super) game: Game,
    pub(super) komi: Komi,
    pub(super) handicap: usize,
    pub(super) human: Option<Color>,
    /// The engine's level in a record that is resumed.
    pub(super) level: Option<Level>,
    /// The record as it was at the start, and the moves that `game` had then. New moves are added to
    /// its main line, so that whatever else it holds is kept.
    record: Collection,
    first_move: usize,
    /// Where it is saved after every move.
    pub(super) path: Option<PathBuf>,
    /// That path, once it has been checked.
    output: Option<Output>,
}

impl Session {
    pub(super) fn new(play: &Play, rules: Option<Ruleset>, level: Level) -> anyhow::Result<Self> {
        let (size, handicap) = (play.size.unwrap_or(Size::NINE), play.handicap.unwrap_or(0));
        let game =
            Game::from_position(start(size, handicap)?).with_rules(rules.unwrap_or_default());
        let mut record = Collection::from_game(&game, Komi::default());
        let root = record.first().id();
        record.set_rules(root, game.rules());
        record.set(root, "HA", (handicap > 0).then(|| handicap.to_string()));
        let komi = play.komi.unwrap_or(Replay::new(record.first())?.usual_komi());
        record.set_komi(root, komi);
        for (property, color) in [("PB", Color::Black), ("PW", Color::White)] {
            let name = if play.human == Some(color) {
                "Human".into()
            } else {
                format!("{ENGINE_NAME}{level}")
            };
            record.set(root, property, [name]);
        }
        let (human, path) = (play.human, play.sgf.clone());
        Ok(Self {
            game,
            komi,
            handicap,
            human,
            level: None,
            record,
            first_move: 0,
            path,
            output: None,
        })
    }

    /// Goes on with the record in `path`. Options that it contradicts are refused.
    pub(super) fn resume(path: &Path, play: &Play, rules: Option<Ruleset>) -> anyhow::Result<Self> {
        let mut record = records::open(path)?;
        let root = record.first();
        if let Some(result) = root.text("RE").filter(|result| !["", "?"].contains(&&**result)) {
            bail!("the game in {path:?} is over, with the result {result:?}; name another file");
        }
        let end = records::advance(records::start(&record, path, None)?, path, None)?;
        let recorded_komi = end.komi().ok().flatten();
        let komi = records::komi(recorded_komi.or(play.komi), &end)?.unwrap_or(end.usual_komi());
        let (handicap, game) = (end.handicap_stones(), end.into_game());
        for (option, differs) in [
            ("--size", play.size.is_some_and(|size| size != game.size())),
            ("--komi", play.komi.is_some_and(|given| given != komi)),
            ("--handicap", play.handicap.is_some_and(|stones| stones != handicap)),
            ("--rules", rules.is_some_and(|rules| rules != game.rules())),
        ] {
            ensure!(!differs, "{option} differs from that of the game in {path:?}");
        }
        let (human, level) = sides(root, play.human).with_context(|| {
            format!(
                "the engine did not play the game in {path:?}; say which side is yours with --human"
            )
        })?;
        if recorded_komi.is_none() {
            record.set_komi(root.id(), komi);
        }
        let (first_move, path) = (game.move_count(), Some(path.to_owned()));
        Ok(Self { game, komi, handicap, human, level, record, first_move, path, output: None })
    }

    /// With any points for the handicap.
    pub(super) fn full_komi(&self) -> Komi {
        full_komi(self.game.rules(), self.komi, self.handicap)
    }

    pub(super) fn new_moves(&self) -> usize {
        self.game.move_count() - self.first_move
    }

    /// Takes back the engine's answer and the person's move, or says why it cannot.
    pub(super) fn undo(&mut self) -> Result<(), &'static str> {
        match (self.new_moves(), self.first_move) {
            (..2, 0) => Err("you have made no move to take back"),
            (..2, _) => Err("the moves that the file already had cannot be taken back"),
            _ => {
                self.game.undo();
                self.game.undo();
                Ok(())
            }
        }
    }

    /// Replaces its file whole, if it has one.
    pub(super) fn save(&mut self, result: Option<&str>) -> anyhow::Result<()> {
        if let (Some(path), None) = (&self.path, &self.output) {
            self.output = Some(Output::new(path, &[])?);
        }
        self.output.as_ref().map_or(Ok(()), |output| output.write(&self.text(result)))
    }

    /// Saves it in the first of `paths` that does not exist, which becomes its file.
    pub(super) fn save_as(
        &mut self,
        paths: impl Iterator<Item = PathBuf>,
        result: Option<&str>,
    ) -> std::io::Result<()> {
        (self.path, self.output) = (Some(output::write_new(paths, &self.text(result))?), None);
        Ok(())
    }

    fn text(&self, result: Option<&str>) -> String {
        let (mut record, root) = (self.record.clone(), self.record.first());
        let last = root.main_line().last().unwrap_or(root).id();
        record.add_line(last, self.game.size(), self.game.moves().skip(self.first_move));
        result.inspect(|result| record.set(root.id(), "RE", [result]));
        record.to_string()
    }
}

fn start(size: Size, handicap: usize) -> anyhow::Result<Position> {
    if handicap == 0 {
        return Ok(Position::new(size));
    }
    let stones = fixed_handicap(size, handicap).with_context(|| {
        format!("{size}x{size} has no fixed places for a handicap of {handicap}")
    })?;
    Ok(Position::from_board(Board::from_stones(stones, PointSet::empty(size))?, Color::White))
}

/// The person's side and the engine's level, by the players' names in `root`. It is `None` if neither is the
/// engine's, and `human` does not say either.
fn sides(root: Node<'_>, human: Option<Color>) -> Option<(Option<Color>, Option<Level>)> {
    let levels =
        ["PB", "PW"].map(|name| root.text(name)?.strip_prefix(ENGINE_NAME)?.parse::<Level>().ok());
    let (level, other) = (
        levels[0].or(levels[1]),
        Color::BOTH.into_iter().find(|color| levels[color.index()].is_none()),
    );
    (human.is_some() || level.is_some()).then_some((human.or(other), level))
}
