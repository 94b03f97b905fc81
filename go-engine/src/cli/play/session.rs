//! A game in progress, and the record that follows it.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use go_core::{Board, Color, Game, Komi, PointSet, Position, Ruleset, Size};
use go_engine::{Level, fixed_handicap, full_komi};
use go_sgf::Collection;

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
        let start = match handicap {
            0 => Position::new(size),
            stones => {
                let places = fixed_handicap(size, stones).with_context(|| {
                    format!("{size}x{size} has no fixed places for a handicap of {stones}")
                })?;
                Position::from_board(
                    Board::from_stones(places, PointSet::empty(size))?,
                    Color::White,
                )
            }
        };
        let game = Game::from_position(start).with_rules(rules.unwrap_or_default());
        let komi = play
            .komi
            .map_or_else(|| if handicap > 0 { Komi::new(0.5) } else { Ok(Komi::default()) }, Ok)?;
        let mut record = Collection::from_game(&game, komi);
        let root = record.first().id();
        record.set_rules(root, game.rules());
        record.set(root, "HA", (handicap > 0).then(|| handicap.to_string()));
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
        let komi = records::komi(None, &end)?.or(play.komi).unwrap_or(end.usual_komi());
        let (handicap, game) = (end.handicap_stones(), end.into_game());
        for (option, differs) in [
            ("--size", play.size.is_some_and(|size| size != game.size())),
            ("--komi", play.komi.is_some_and(|given| given != komi)),
            ("--handicap", play.handicap.is_some_and(|stones| stones != handicap)),
            ("--rules", rules.is_some_and(|rules| rules != game.rules())),
        ] {
            ensure!(!differs, "{option} differs from that of the game in {path:?}");
        }
        let levels = ["PB", "PW"]
            .map(|name| root.text(name)?.strip_prefix(ENGINE_NAME)?.parse::<Level>().ok());
        let human =
            play.human.or(Color::BOTH.into_iter().find(|color| levels[color.index()].is_none()));
        ensure!(
            play.human.is_some() || levels != [None; 2],
            "the engine did not play the game in {path:?}; say which side is yours with --human"
        );
        let (level, first_move, path) =
            (levels[0].or(levels[1]), game.move_count(), Some(path.to_owned()));
        if root.text("KM").is_none() {
            let root = root.id();
            record.set(root, "KM", [format!("{:?}", komi.get())]);
        }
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
