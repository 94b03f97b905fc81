//! Prints what a search found.

use std::io::{self, Write};

use game2048::{Board, Direction, Evaluation, Value};
use serde_json::{Map, json};

/// One line: the board, the best move, and the four values.
pub(crate) fn print(board: Board, evaluation: &Evaluation, as_json: bool) -> io::Result<()> {
    let (mut out, best) = (io::stdout().lock(), evaluation.best().map(Direction::name));
    let values = Direction::ALL.into_iter().zip(evaluation.values);
    if as_json {
        let values = values
            .map(|(direction, value)| (direction.to_string(), json!(value.map(Value::to_f64))));
        let answer = json!({
            "board": board.to_string(), "best": best, "values": values.collect::<Map<_, _>>(),
            "nodes": evaluation.nodes, "depth": evaluation.depth.get(),
        });
        return writeln!(out, "{answer}");
    }
    let Some(best) = best else { return writeln!(out, "{board}  game over") };
    write!(out, "{board}  best: {best:5}")?;
    for (direction, value) in values {
        match value {
            Some(value) => write!(out, "  {direction} {value:10.2}")?,
            None => write!(out, "  {direction} {:>10}", "-")?,
        }
    }
    writeln!(out)
}
