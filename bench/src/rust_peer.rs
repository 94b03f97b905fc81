//! The crate `go_game_board`, driven as its own benchmark drives it but at any size.

use std::hint::black_box;

use cpu_time::ProcessTime;
use go_core::Size;
use go_game_board::{Board, Gammas, Sampler, fast_random::FastRandom};

use crate::race::Entrant;

const NAME: &str = "go_game_board";

pub(crate) fn entrant(size: Size) -> Entrant {
    let (empty, gammas) = (Board::with_size(size.get(), size.get()), Gammas::new());
    let (mut board, mut random) = (empty.clone(), FastRandom::new(123));
    let mut sampler = Sampler::new(&board, &gammas);
    let run = move |count| {
        let started = ProcessTime::try_now()?;
        for _ in 0..count {
            board.load(&empty);
            sampler.new_playout(&board, &gammas);
            while !board.both_player_pass() && board.move_count() < size.move_limit() as usize {
                let vertex = sampler.sample_move(&board, &mut random);
                board.play_legal(board.act_player(), vertex);
                sampler.move_played(&board, &gammas);
            }
            black_box(board.playout_winner());
        }
        Ok(count as f64 / started.try_elapsed()?.as_secs_f64())
    };
    Entrant { name: NAME.to_owned(), run: Box::new(run) }
}
