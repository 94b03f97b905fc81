//! A game as a task's position. It has the whole history, for superko and for keeping a tree.
//!
//! The text has eight lines: the size, the komi, and the side to search for; then the start, as the
//! side to move, the ko point, Black's stones and White's; and then the moves, each with its colour. Rules
//! other than the default follow on a ninth line, so a worker that knows no rules refuses just those games. A
//! search with an evaluator always has its rules, and names the evaluator on a tenth line.

use ggp_merge::SearchError;
use go_core::{Board, Color, Game, Komi, Move, Point, PointSet, Position, Ruleset, Scoring, Size};

use crate::search::Request;

pub(super) struct Read<'a> {
    pub(super) game: Game,
    pub(super) color: Color,
    pub(super) komi: Komi,
    pub(super) evaluator: Option<&'a str>,
}

pub(super) fn write(
    &Request { game, color, komi, .. }: &Request<'_>,
    evaluator: Option<&str>,
) -> String {
    let (start, komi) = (game.start(), komi_with_early_prisoners(game, komi));
    let stones = |color| {
        String::from_iter(start.board().stones(color).iter().map(|point| format!("{point} ")))
    };
    let ko = start.ko().map_or(String::new(), |point| point.to_string());
    let moves = String::from_iter(game.moves().map(|(color, play)| format!("{color} {play} ")));
    let (size, first, [black, white]) =
        (game.size().get(), start.to_move(), Color::BOTH.map(stones));
    let rules = match evaluator {
        Some(evaluator) => format!("\n{}\n{evaluator}", game.rules()),
        None if game.rules() == Ruleset::default() => String::new(),
        None => format!("\n{}", game.rules()),
    };
    format!("{size}\n{komi}\n{color}\n{first}\n{ko}\n{black}\n{white}\n{moves}{rules}")
}

/// Prisoners from before the history are not in the text, so under territory scoring the komi stands for them.
fn komi_with_early_prisoners(game: &Game, komi: Komi) -> Komi {
    if game.rules().scoring == Scoring::Area {
        return komi;
    }
    let [by_black, by_white] = Color::BOTH.map(|color| game.captures_at_start(color) as f64);
    // A komi near its limit decides the game without them.
    Komi::new(komi.get() + by_white - by_black).unwrap_or(komi)
}

pub(super) fn read(bytes: &[u8]) -> Result<Read<'_>, SearchError> {
    let mut lines: Vec<_> = str::from_utf8(bytes)?.split('\n').collect();
    let evaluator = (lines.len() == 10).then(|| lines.remove(9));
    let rules = if lines.len() == 9 { lines.remove(8).parse()? } else { Ruleset::default() };
    let [size, komi, color, first, ko, black, white, moves] = lines[..] else {
        return Err("the position is not a game of Go".into());
    };
    let size: Size = size.parse()?;
    let points = |line: &str| -> Result<PointSet, SearchError> {
        let points = line.split_whitespace().map(str::parse).collect::<Result<Vec<Point>, _>>()?;
        match points.iter().find(|&&point| !size.contains(point)) {
            Some(point) => Err(format!("{point} is off the board").into()),
            None => Ok(PointSet::from_points(size, points)),
        }
    };
    let start =
        Position::from_board(Board::from_stones(points(black)?, points(white)?)?, first.parse()?);
    let mut game = Game::from_position(points(ko)?.iter().try_fold(start, Position::with_ko)?);
    // Moves that were made before the rules changed may be suicides.
    game.set_rules(Ruleset::TROMP_TAYLOR);
    let mut words = moves.split_whitespace();
    while let Some(color) = words.next() {
        game.play_allowing_repetition(color.parse()?, words.next().unwrap_or("").parse::<Move>()?)?;
    }
    Ok(Read { game: game.with_rules(rules), color: color.parse()?, komi: komi.parse()?, evaluator })
}

#[cfg(test)]
mod tests {
    use go_oracle::arbitrary::{for_all, position};
    use proptest::prelude::*;

    use super::*;
    use crate::search::Purpose;

    #[test]
    fn a_worker_counts_the_prisoners_from_before_a_set_up() {
        let mut game = Game::new(Size::NINE).with_rules(Ruleset::JAPANESE);
        for (color, play) in [(Color::White, "A1"), (Color::Black, "A2"), (Color::Black, "B1")] {
            game.play(color, play.parse::<Move>().unwrap()).unwrap();
        }
        game.restart_from(*game.position());
        let area_komi =
            |game, komi| Request::new(game, Color::White, komi, Purpose::Move).area_komi().get();
        let text = write(&Request::new(&game, Color::White, Komi::default(), Purpose::Move), None);
        let copy = read(text.as_bytes()).unwrap();
        assert_eq!([area_komi(&game, Komi::default()), area_komi(&copy.game, copy.komi)], [8.0; 2]);
    }

    #[test]
    fn any_game_reads_back_and_a_damaged_one_never_panics() {
        let start = (2..=19_usize).prop_flat_map(|side| position(Size::new(side).unwrap()));
        let moves = proptest::collection::vec(any::<(bool, usize)>(), 0..30);
        for_all(
            6,
            200,
            (start, moves, -8000..=8000, any::<(usize, u8)>()),
            |(start, moves, komi, (place, byte))| {
                let rules = [Ruleset::CHINESE, Ruleset::JAPANESE, Ruleset::NEW_ZEALAND][place % 3];
                let mut game = Game::from_position(start).with_rules(rules);
                for (is_white, pick) in moves {
                    let points = game.size().points().map(Move::Play);
                    let play =
                        points.chain([Move::Pass]).nth(pick % (game.size().area() + 1)).unwrap();
                    let _ = game.play_allowing_repetition(Color::BOTH[usize::from(is_white)], play);
                }
                let (color, komi) = (Color::White, Komi::new(f64::from(komi) / 8.0).unwrap());
                let request = Request::new(&game, color, komi, Purpose::Move);
                let named = (byte % 2 == 0).then_some("1f (b6)");
                let mut bytes = write(&request, named).into_bytes();
                let Read { game: copy, color: copied_color, komi: copied_komi, evaluator } =
                    read(&bytes).unwrap();
                assert_eq!(evaluator, named);
                assert!(copy.moves().eq(game.moves()) && copy.board() == game.board());
                assert_eq!((copy.rules(), copy.stone_surplus()), (rules, game.stone_surplus()));
                assert_eq!(
                    (copy.position().ko(), copied_color, copied_komi),
                    (game.position().ko(), color, komi)
                );

                let place = place % bytes.len();
                bytes[place] = byte % 128;
                let _ = read(&bytes);
            },
        );
    }
}
