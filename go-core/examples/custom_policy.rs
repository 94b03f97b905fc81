//! A playout policy from a closure: `cargo run --release -p go-core --example custom_policy`.

use go_core::{
    Backend, Batch, Color, CustomPolicy, Generator, Job, Move, PointTotals, Position, Size, Totals,
    shapes,
};

/// Captures the last stone if it can, and otherwise plays a 3x3 shape beside it half of the time.
/// `None` leaves the move to chance.
fn suggest(position: &Position, random: &mut Generator) -> Option<Move> {
    let (board, last) = (position.board(), position.last_move()?.point()?);
    let liberties = board.liberties(last);
    let replies = if liberties.len() == 1 {
        liberties
    } else if random.below(2) == 0 {
        liberties & shapes::points(board, position.to_move())
    } else {
        return None;
    };
    random.choose(replies).map(Move::Play)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let start = Position::new(Size::NINE).after("E5".parse::<Move>()?)?;
    let jobs = [Job::new(start, 2_000)];
    let batch = Batch::new(&jobs)?.with_first_plays();
    let (mut totals, mut points) = ([Totals::default()], [PointTotals::default()]);
    CustomPolicy::new(suggest).run_with_points(&batch, &mut totals, &mut points)?;

    let ([totals], [points], point) = (totals, points, "E4".parse()?);
    println!("Black wins {} of {} playouts", totals.black_wins, totals.playouts);
    println!("Black owns {point} in {}", points.owned(Color::Black, point));
    println!("White plays {point} first in {}", points.first_plays(Color::White, point));
    Ok(())
}
