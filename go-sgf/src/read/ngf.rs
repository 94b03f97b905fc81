//! WBaduk's `.ngf` records. The format has no specification; this follows real files and KaTrain's reader.
//!
//! A header has a fact on each line, and then each move has a line such as `PMABBREER`:
//!
//! ```text
//! PM   AB           B        RE                              ER
//!      its number   colour   column and row, with B for 0    the same two, swapped
//! ```
//!
//! A pass is at `AA`. In the older layout every line of the header starts with `GI`.

use go_core::{Color, Komi, Move, Size};

use super::ReadError;
use super::format::{Line, lines};
use super::import::{Import, bad_line};

const FORMAT: &str = "NGF";

/// The most lines before the first move, with any text that precedes the header.
const MAX_HEADER: usize = 64;

/// Whether a file that starts with these lines is in this format.
pub(super) fn is_start(head: &[Line<'_>]) -> bool {
    let head = &head[..head.len().min(MAX_HEADER + 1)];
    let has_count = |header: Header<'_>| header.moves.1.parse::<usize>().is_ok();
    head.iter().any(|line| is_move(line.1)) || Header::find(head).is_some_and(has_count)
}

fn is_move(line: &str) -> bool {
    matches!(
        line.as_bytes(),
        [b'P', b'M', _, _, b'B' | b'W', _, _, _, _] | [b'P', b'M', _, _, b'B' | b'W', _, _]
    ) && line.bytes().all(|byte| byte.is_ascii_uppercase())
}

pub(super) fn to_sgf(text: &str) -> Result<String, ReadError> {
    let lines = lines(text);
    let head = Vec::from_iter(lines.clone().take(MAX_HEADER));
    let expected = "a header of 12 lines, with the board's size on the second";
    let header = Header::find(&head).ok_or_else(|| bad_line(FORMAT, head[0], expected))?;
    let mut game = header.start_game()?;

    let (mut moves, mut last) = (0, header.moves.0);
    let (mut first_number, mut follows_text) = (None, false);
    // A header may lack its last lines, but a player's name may start like a move.
    for line in lines.skip(header.komi.0) {
        if line.1.get(..2).is_some_and(|start| start.eq_ignore_ascii_case("PM")) {
            let expected = "a move on the board, such as PMABBREER";
            let (color, play) =
                read_move(&game, line.1).ok_or_else(|| bad_line(FORMAT, line, expected))?;
            // If files were joined, the second game's moves must not continue the first's.
            let number = &line.1.as_bytes()[2..4];
            if follows_text && first_number == Some(number) {
                return Err(bad_line(FORMAT, line, "the next move, and not a second game"));
            }
            first_number.get_or_insert(number);
            game.play(color, play);
            (moves, follows_text) = (moves + 1, false);
        } else {
            follows_text |= !line.1.is_empty();
        }
        last = line.0;
    }
    if header.moves.1.parse().is_ok_and(|declared: usize| moves < declared) {
        let expected = "as many moves as its header counts";
        return Err(ReadError::CutShort { format: FORMAT, line: last, expected });
    }
    let mut sgf = String::new();
    game.write_to(&mut sgf);
    Ok(sgf)
}

fn read_move(game: &Import, line: &str) -> Option<(Color, Move)> {
    let letters: [u8; 3] = line.as_bytes().get(4..7)?.try_into().ok()?;
    let [color, column, row] = letters.map(|letter| letter.to_ascii_uppercase());
    let color = Color::BOTH[b"BW".iter().position(|&letter| letter == color)?];
    let index = |letter: u8| letter.checked_sub(b'B').map(usize::from);
    let is_pass = [column, row] == *b"AA";
    Some((color, if is_pass { Move::Pass } else { game.point(index(column)?, index(row)?)? }))
}

struct Header<'a> {
    title: &'a str,
    white: &'a str,
    black: &'a str,
    place: &'a str,
    date: &'a str,
    result: &'a str,
    size: Line<'a>,
    handicap: Line<'a>,
    komi: Line<'a>,
    /// The number of moves.
    moves: Line<'a>,
}

impl<'a> Header<'a> {
    /// Finds a header by its size and its handicap, since blank lines or a letter may precede it.
    fn find(head: &[Line<'a>]) -> Option<Self> {
        let is_number = |line: Line<'_>| line.1.parse::<usize>().is_ok();
        let is_old = |start: &[Line<'_>]| start.iter().all(|line| line.1.starts_with("GI"));
        if let Some(old) = head.windows(11).find(|start| is_old(start)) {
            let [title, white, black, _, _, date, size, handicap, _, komi, moves] =
                std::array::from_fn(|index| (old[index].0, old[index].1[2..].trim()));
            let [title, white, black, date] = [title, white, black, date].map(|line| line.1);
            let (place, result) = ("", "");
            return Some(Self {
                title,
                white,
                black,
                place,
                date,
                result,
                size,
                handicap,
                komi,
                moves,
            });
        }
        let at = head.windows(7).position(|from| is_number(from[0]) && is_number(from[4]))?;
        let line = |index: usize| (at + index).checked_sub(1).and_then(|index| head.get(index));
        let [title, size, white, black, place, handicap, _, komi, date, _, result, moves] =
            std::array::from_fn(|index| line(index).copied().unwrap_or_default());
        let [title, white, black, place, date, result] =
            [title, white, black, place, date, result].map(|line| line.1);
        Some(Self { title, white, black, place, date, result, size, handicap, komi, moves })
    }

    fn start_game(&self) -> Result<Import, ReadError> {
        let size = self.size.1.parse::<Size>();
        let size = size.map_err(|_| bad_line(FORMAT, self.size, "a board's size from 2 to 19"))?;
        let mut game = Import::new(size);
        let expected = "a handicap that has fixed points on the board";
        let handicap = self.handicap.1.parse().ok().filter(|&it| game.set_handicap(it).is_some());
        let handicap = handicap.ok_or_else(|| bad_line(FORMAT, self.handicap, expected))?;

        // An even game's komi is written without its half point.
        let with_half =
            |komi: f64| if handicap == 0 && komi % 1.0 == 0.0 { komi + 0.5 } else { komi };
        let komi = self.komi.1.replace(',', ".").parse().ok();
        let komi = komi.and_then(|komi| Komi::new(with_half(komi)).ok());
        game.set_komi(Some(komi.ok_or_else(|| bad_line(FORMAT, self.komi, "a komi"))?));

        for (color, player) in [(Color::Black, self.black), (Color::White, self.white)] {
            let ranked = player.rsplit_once(char::is_whitespace).filter(|(_, rank)| is_rank(rank));
            let (name, rank) = ranked.unwrap_or((player, ""));
            game.set_player(color, name, &rank.replace("DP", "P"));
        }
        let date = self.date.split_whitespace().next().unwrap_or_default();
        match date.contains('-') {
            true => game.set_date(date.split('-')),
            false => {
                game.set_date([0..4, 4..6, 6..8].into_iter().filter_map(|part| date.get(part)))
            }
        }
        game.set("EV", self.title);
        game.set("PC", self.place);
        match result(self.result) {
            Some(result) => game.set("RE", &result),
            None => game.set("GC", self.result),
        }
        Ok(game)
    }
}

/// Such as `7D*`, `9DP`, `18K` or `五段`.
fn is_rank(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit())
        || word.ends_with(['段', '级', '級', '단', '급'])
}

/// The value of `RE`, from English such as "white wins by 2.5!" or "black loses on time".
fn result(text: &str) -> Option<String> {
    let text = text.to_lowercase().replace(char::is_whitespace, " ").replace(',', ".");
    let says = |phrases: [&str; 2]| phrases.iter().any(|phrase| text.contains(phrase));
    let winner = match () {
        () if says(["black win", "white lose"]) => 'B',
        () if says(["white win", "black lose"]) => 'W',
        () => return None,
    };
    let mut numbers = text.split(|symbol: char| !symbol.is_ascii_digit() && symbol != '.');
    let margin = match () {
        () if text.contains("resign") => "R".into(),
        () if text.contains("time") => "T".into(),
        () => numbers
            .find_map(|it| it.trim_matches('.').parse::<f64>().ok())
            .map_or(String::new(), |it| it.to_string()),
    };
    Some(format!("{winner}+{margin}"))
}
