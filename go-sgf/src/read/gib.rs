//! Tygem's `.gib` records. The format has no specification; this follows real files and KaTrain's reader.
//!
//! ```text
//! \HS                             the header
//! \[GAMEBLACKNAME=kim (2D)\]
//! \[GAMEINFOMAIN=GRLT:1,ZIPSU:25,GONGJE:65\]     the result, its margin and the komi, in tenths
//! \HE
//! \GS                             the game
//! INI 0 1 3 &4                    a handicap of 3
//! STO 0 2 2 15 15                 move 2: the colour (1 is Black), the column, and the row from the top
//! SKI 0 3                         a pass
//! \GE
//! ```

use go_core::{Color, Komi, Move, Size};

use super::ReadError;
use super::format::{Line, lines};
use super::import::{Import, bad_line};

const FORMAT: &str = "GIB";

/// Tygem writes one game to a file, but files may have been joined. An empty game takes 8 bytes there and
/// hundreds in memory, so their number is limited.
const MAX_GAMES: usize = 10_000;

/// Whether a file that starts with these lines is in this format.
pub(super) fn is_start(head: &[Line<'_>]) -> bool {
    head.iter().any(|&(_, line)| matches!(line, "\\HS" | "\\GS") || line.starts_with("\\[GAME"))
}

pub(super) fn to_sgf(text: &str) -> Result<String, ReadError> {
    let (mut sgf, mut lines, mut header) = (String::new(), lines(text), None::<Header<'_>>);
    let cut_short = |expected| {
        let line = super::format::lines(text).count();
        ReadError::CutShort { format: FORMAT, line, expected }
    };
    let mut games = 0;
    while let Some(line) = lines.next() {
        if line.1 == "\\GS" {
            games += 1;
            if games > MAX_GAMES {
                return Err(bad_line(FORMAT, line, "the end of the file, after 10,000 games"));
            }
            let mut game = header.take().unwrap_or_default().start_game()?;
            if !read_moves(&mut game, &mut lines)? {
                return Err(cut_short("the \\GE that ends the moves"));
            }
            game.write_to(&mut sgf);
        } else if line.1 == "\\HS" {
            header.get_or_insert_default();
        } else if let Some(header) = header.as_mut() {
            header.add(line);
        } else if sgf.is_empty() && line.1.starts_with("\\[") {
            header.get_or_insert_default().add(line);
        }
    }
    match header.is_some() || sgf.is_empty() {
        true => Err(cut_short("the \\GS that starts the moves")),
        false => Ok(sgf),
    }
}

/// Reads up to `\GE`, and returns whether there was one.
fn read_moves<'a>(
    game: &mut Import,
    lines: &mut impl Iterator<Item = Line<'a>>,
) -> Result<bool, ReadError> {
    let mut has_begun = false;
    for line in lines {
        let mut words = line.1.split_whitespace();
        let command = words.next().unwrap_or("0");
        let numbers = [(); 5].map(|()| words.next().and_then(|word| word.parse::<usize>().ok()));
        match (command, numbers) {
            ("\\GE", _) => return Ok(true),
            ("INI", [_, _, stones, ..]) => {
                let placed = stones.filter(|_| !has_begun).and_then(|it| game.set_handicap(it));
                let expected = "one handicap of up to 9 stones, before the moves";
                placed.ok_or_else(|| bad_line(FORMAT, line, expected))?;
            }
            ("STO", [_, _, color, column, row]) => {
                let color = color.and_then(|color| Color::BOTH.get(color.checked_sub(1)?));
                let play = column.zip(row).and_then(|(column, row)| game.point(column, row));
                let expected = "a move: a colour of 1 or 2, and a column and a row from 0 to 18";
                let (&color, play) =
                    color.zip(play).ok_or_else(|| bad_line(FORMAT, line, expected))?;
                game.play(color, play);
            }
            ("SKI", _) => game.play(game.to_move, Move::Pass),
            _ if is_without_effect(command) => continue,
            _ => return Err(bad_line(FORMAT, line, "a command such as STO")),
        }
        has_begun = true;
    }
    Ok(false)
}

/// Lines of counts, and commands for chat and marks. Anything else may be a damaged move.
fn is_without_effect(command: &str) -> bool {
    command.parse::<usize>().is_ok()
        || command.len() == 3 && command.bytes().all(|byte| byte.is_ascii_uppercase())
}

const KEYS: [&str; 9] = [
    "GAMEBLACKNAME",
    "GAMEWHITENAME",
    "GAMENAME",
    "GAMEPLACE",
    "GAMECONDITION",
    "GAMEDATE",
    "GAMEGONGJE",
    "GAMEINFOMAIN",
    "GAMETAG",
];

/// The value of each of the [`KEYS`], with the number of its line.
#[derive(Default)]
struct Header<'a>([Option<Line<'a>>; KEYS.len()]);

impl<'a> Header<'a> {
    fn add(&mut self, (number, line): Line<'a>) {
        let Some((key, value)) = line.strip_prefix("\\[").and_then(|it| it.split_once('=')) else {
            return;
        };
        // A name that was cut in the middle of a character can swallow the backslash.
        let value = value.strip_suffix("\\]").or(value.strip_suffix(']')).unwrap_or(value);
        if let Some(index) = KEYS.iter().position(|&known| known == key) {
            self.0[index] = Some((number, value));
        }
    }

    fn start_game(self) -> Result<Import, ReadError> {
        let [black, white, event, place, conditions, date, komi, info, tag] = self.0;
        let text = |line: Option<Line<'a>>| line.map_or("", |line| line.1);
        // `GAMEINFOMAIN` and `GAMETAG` hold the same facts, and some versions of the client write only one of them.
        let either = |in_info, in_tag| field(info, in_info).or(field(tag, in_tag));
        let mut game = Import::new(Size::NINETEEN);

        let read_komi = |line: Line<'_>| {
            let tenths = line.1.trim().parse::<i32>().ok();
            let komi = tenths.and_then(|tenths| Komi::new(f64::from(tenths) / 10.0).ok());
            komi.ok_or_else(|| bad_line(FORMAT, line, "a komi (GONGJE) in tenths of a point"))
        };
        let komi = either("GONGJE:", "G").or(komi.filter(|line| !line.1.trim().is_empty()));
        game.set_komi(komi.map(read_komi).transpose()?);
        for (color, player) in [(Color::Black, text(black)), (Color::White, text(white))] {
            let ranked = player.trim_end().strip_suffix(')').and_then(|it| it.rsplit_once('('));
            let (name, rank) = ranked.unwrap_or((player, ""));
            game.set_player(color, name, rank);
        }
        game.set_date(text(field(tag, "C").or(date)).split([':', '-']));
        game.set("RE", &result(text(either("GRLT:", "W")), text(either("ZIPSU:", "Z"))));
        for (name, line) in [("EV", event), ("PC", place), ("GC", conditions)] {
            game.set(name, text(line));
        }
        Ok(game)
    }
}

/// What follows `key` in a list such as `S0,G65,W8` or `GRLT:8,GONGJE:65`.
fn field<'a>(list: Option<Line<'a>>, key: &str) -> Option<Line<'a>> {
    let (number, list) = list?;
    list.split(',').find_map(|item| Some((number, item.trim().strip_prefix(key)?)))
}

/// The value of `RE`, which is empty for a game without a result.
fn result(code: &str, margin: &str) -> String {
    let tenths = margin.parse::<u32>().ok().filter(|&tenths| tenths > 0);
    let margin = tenths.map_or(String::new(), |tenths| (f64::from(tenths) / 10.0).to_string());
    match code {
        "0" => format!("B+{margin}"),
        "1" => format!("W+{margin}"),
        "3" => "B+R".into(),
        "4" => "W+R".into(),
        "7" => "B+T".into(),
        "8" => "W+T".into(),
        _ => String::new(),
    }
}
