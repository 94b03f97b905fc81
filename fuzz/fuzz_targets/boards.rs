//! Any bytes read as boards or printable errors, however they arrive, and a board reads back.

#![no_main]

use std::io::BufReader;

use game2048::{Board, Boards};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let read = |capacity| -> Vec<_> {
        Boards::new(BufReader::with_capacity(capacity, input)).map(Result::unwrap).collect()
    };
    let answers = read(4096);
    assert_eq!(answers, read(1));

    let lines = input.split(|byte| b"\r\n".contains(byte)).count() as u64;
    for answer in &answers {
        match answer {
            Ok(board) => {
                assert_eq!(board.to_string().parse(), Ok(*board));
                assert_eq!(
                    board.tiles().map(|tile| tile.to_string()).join(" ").parse(),
                    Ok(*board)
                );
            }
            Err(error) => {
                assert!((1..=lines).contains(&error.line));
                assert!(!error.to_string().contains(char::is_control));
            }
        }
    }
    // A line that is a board alone is the same board in a batch, but for a spreadsheet's empty row.
    if let Ok(Ok(board)) = str::from_utf8(input).map(str::parse::<Board>)
        && lines == 1
        && (board.tiles() != [0; 16] || !answers.is_empty())
    {
        assert_eq!(answers, [Ok(board)]);
    }
});
