//! Answers a position from C, and works out the game that the positions belong to.

use std::ffi::c_int;

use go_core::{Color, Game, Komi, Move, Position, Size};
use go_engine::{Candidate, Choice, Decision, Engine};

use crate::error::{Code, Error};
use crate::layout::{self, Layout};

/// `playout_position`.
#[derive(Debug)]
#[repr(C)]
pub struct Question {
    pub(crate) cells: *const u8,
    size: c_int,
    to_move: c_int,
    ko: c_int,
    komi: f64,
}

/// `playout_candidate`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
struct Value {
    play: c_int,
    playouts: u64,
    win_rate: f64,
    score: f64,
}

/// `playout_result`.
#[derive(Debug)]
#[repr(C)]
pub struct Answer {
    play: c_int,
    resigns: c_int,
    win_rate: f64,
    count: c_int,
    candidates: [Value; Size::MAX.area() + 1],
}

/// `playout_engine`.
#[derive(Debug)]
pub struct Player {
    pub(crate) engine: Engine,
    /// The last question's game, with the answer played.
    game: Option<Game>,
}

impl Question {
    pub(crate) fn size(&self) -> Result<Size, Error> {
        let size = Size::new(self.size.try_into().unwrap_or(0));
        size.map_err(|why| Code::Size.because(format_args!("the size is {}: {why}", self.size)))
    }

    fn position(&self, layout: Layout, cells: &[u8]) -> Result<Position, Error> {
        let (size, &Self { to_move, ko, .. }) = (self.size()?, self);
        let no_color = || Code::Color.because(format_args!("to_move is {to_move}, and not 1 or 2"));
        let color = layout::color(to_move).ok_or_else(no_color)?;
        let position = Position::from_board(layout.board(size, cells)?, color);
        match layout.play(size, ko) {
            Some(Move::Pass) => Ok(position),
            // GNU Go keeps the point whoever is asked to move.
            Some(Move::Play(point)) if position.with_to_move(!color).with_ko(point).is_ok() => {
                Ok(position)
            }
            Some(Move::Play(point)) => position.with_ko(point).map_err(|why| Code::Ko.because(why)),
            None => {
                Err(Code::Ko.because(format_args!("ko is {ko}, which is no point of the board")))
            }
        }
    }
}

impl Player {
    pub(crate) fn new(engine: Engine) -> Self {
        Self { engine, game: None }
    }

    pub(crate) fn forget(&mut self) {
        self.engine.forget();
        self.game = None;
    }

    pub(crate) fn answer(
        &mut self,
        layout: Layout,
        question: &Question,
        cells: &[u8],
    ) -> Result<Answer, Error> {
        let position = question.position(layout, cells)?;
        let komi = Komi::new(question.komi).map_err(|why| Code::Komi.because(why))?;
        let mut game = self.continued_to(&position).unwrap_or_else(|| {
            self.engine.forget();
            Game::from_position(position)
        });
        let decision = self.engine.choose(&game, position.to_move(), komi);
        let decision = decision.map_err(|why| Code::Backend.because(why))?;
        let play = match decision.choice {
            Choice::Move(play) => play,
            Choice::Resign => decision.candidates[0].play,
        };
        game.play(decision.color, play).map_err(|why| Code::Internal.because(why))?;
        self.game = Some(game);
        Ok(Answer::new(play, &decision, komi, |play| layout.number(position.size(), play)))
    }

    /// The last game, if `position` follows from it at once or after one move.
    fn continued_to(&self, position: &Position) -> Option<Game> {
        let mut game = self.game.clone().filter(|game| game.size() == position.size())?;
        let mover = game.position().to_move();
        if mover != position.to_move() {
            let added = position.board().stones(mover) - game.board().stones(mover);
            let play = added.iter().next().map_or(Move::Pass, Move::Play);
            game.play_allowing_repetition(mover, play).ok()?;
        }
        (game.board() == position.board() && game.position().ko() == position.ko()).then_some(game)
    }
}

impl Answer {
    fn new(play: Move, decision: &Decision, komi: Komi, number: impl Fn(Move) -> c_int) -> Self {
        let side = if decision.color == Color::Black { 1.0 } else { -1.0 };
        let mut candidates = [Value::default(); _];
        for (value, Candidate { play, totals, .. }) in
            candidates.iter_mut().zip(&decision.candidates)
        {
            let score = if totals.playouts == 0 {
                0.0
            } else {
                side * (totals.mean_balance() - komi.get())
            };
            let win_rate = totals.win_rate(decision.color);
            *value = Value { play: number(*play), playouts: totals.playouts, win_rate, score };
        }
        Self {
            play: number(play),
            resigns: (decision.choice == Choice::Resign).into(),
            win_rate: decision.win_rate,
            count: decision.candidates.len() as c_int,
            candidates,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::mem::MaybeUninit;

    use go_core::{Backend, BackendError, Batch, PointTotals, Scalar, Totals};
    use go_engine::Settings;

    use super::*;

    fn question(cells: &[u8; 25], to_move: c_int) -> Question {
        Question { cells: cells.as_ptr(), size: 5, to_move, ko: -1, komi: 0.5 }
    }

    #[test]
    fn a_panic_becomes_a_code() {
        struct Faulty;
        impl Backend for Faulty {
            fn name(&self) -> &str {
                "faulty"
            }
            fn run_with_points(
                &mut self,
                _: &Batch<'_>,
                _: &mut [Totals],
                _: &mut [PointTotals],
            ) -> Result<(), BackendError> {
                panic!("a fault")
            }
        }
        let mut player = Player::new(Engine::new(Faulty, Settings::default()));
        let (question, mut answer) = (question(&[0; 25], 2), MaybeUninit::uninit());
        // SAFETY: the pointers are to live values, and there are 25 cells.
        let code = unsafe {
            crate::playout_genmove(Some(&mut player), Some(&question), answer.as_mut_ptr())
        };
        assert_eq!(code, Code::Internal as c_int);
    }

    #[test]
    fn boards_that_follow_each_other_are_one_game() {
        let mut player = Player::new(Engine::new(Scalar, Settings::default()));
        player.engine.settings_mut().playouts = Some(200);
        let mut cells = [0; 25];
        let mut moves_after = |cells: &mut [u8; 25], color: u8| {
            let answer =
                player.answer(Layout::Plain, &question(cells, color.into()), cells).unwrap();
            cells[answer.play as usize] = color;
            player.game.as_ref().unwrap().move_count()
        };
        assert_eq!(moves_after(&mut cells, 2), 1);
        // The engine has both sides, then Black passes, and then Black plays.
        assert_eq!(moves_after(&mut cells, 1), 2);
        assert_eq!(moves_after(&mut cells, 1), 4);
        cells[cells.iter().position(|&cell| cell == 0).unwrap()] = 2;
        assert_eq!(moves_after(&mut cells, 1), 6);
        assert_eq!(moves_after(&mut [0; 25], 1), 1);
    }
}
