//! Answers a position from C, and works out the game that the positions belong to.

use go_core::{Color, Game, Komi, Move, Position, Ruleset, Scoring};
use go_engine::{Builder, Engine, EngineError, NetworkEvaluator};

use crate::error::{Code, Error};
use crate::layout::Layout;
use crate::position::CPosition;
use crate::result::CResult;

/// `playout_engine`.
#[derive(Debug)]
pub struct Handle {
    pub(crate) engine: Engine,
    builder: Builder,
    pub(crate) rules: Ruleset,
    /// Black's prisoners less White's, if the caller has said so for the next position.
    pub(crate) prisoner_balance: Option<i64>,
    /// The part of that balance that is older than `game`.
    earlier_balance: i64,
    /// The game of the last call, with the engine's move played.
    game: Option<Game>,
}

impl Handle {
    pub(crate) fn new(builder: Builder) -> Result<Self, Error> {
        Ok(Self {
            engine: builder.build().map_err(|why| Code::Backend.because(why))?,
            builder,
            rules: Ruleset::default(),
            prisoner_balance: None,
            earlier_balance: 0,
            game: None,
        })
    }

    /// Runs the network where the playouts run.
    pub(crate) fn set_network(&mut self, network: NetworkEvaluator) -> Result<(), Error> {
        let placed = self.builder.place(network).map_err(|why| Code::Backend.because(why))?;
        self.engine.set_evaluator(Some(Box::new(placed)));
        Ok(())
    }

    pub(crate) fn forget(&mut self) {
        self.engine.forget();
        self.game = None;
    }

    pub(crate) fn genmove(
        &mut self,
        layout: Layout,
        c_position: &CPosition,
        cells: &[u8],
    ) -> Result<CResult, Error> {
        let position = c_position.position(layout, cells)?;
        let komi = Komi::new(c_position.komi).map_err(|why| Code::Komi.because(why))?;
        let (mut game, earlier) = match self.continued_to(&position) {
            Some(game) => (game, self.earlier_balance),
            None => {
                self.engine.forget();
                (Game::from_position(position), 0)
            }
        };
        game.set_rules(self.rules);
        let known = game.captures(Color::Black) as i64 - game.captures(Color::White) as i64;
        let earlier = self.prisoner_balance.map_or(earlier, |balance| balance - known);
        // Prisoners that the game has not seen are worth the same as komi.
        let points = if self.rules.scoring == Scoring::Territory { earlier as f64 } else { 0.0 };
        let komi = Komi::new(komi.get() - points).map_err(|why| Code::Komi.because(why))?;

        let decision =
            self.engine.choose(&game, position.to_move(), komi).map_err(|why| match why {
                EngineError::Evaluator(_) | EngineError::BadEvaluation(_) => {
                    Code::Network.because(why)
                }
                EngineError::LevelWithoutEvaluator => Code::Option.because(why),
                _ => Code::Backend.because(why),
            })?;
        game.play(decision.color, decision.best).map_err(|why| Code::Internal.because(why))?;
        (self.game, self.earlier_balance, self.prisoner_balance) = (Some(game), earlier, None);
        Ok(CResult::new(&decision, |play| layout.number(position.size(), play)))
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

#[cfg(test)]
mod tests {
    use std::ffi::c_int;
    use std::mem::MaybeUninit;

    use go_core::{Backend, BackendError, Batch, PointTotals, Scalar, Totals};
    use go_engine::Settings;

    use super::*;

    fn c_position(cells: &[u8; 25], to_move: c_int) -> CPosition {
        CPosition { cells: cells.as_ptr(), size: 5, to_move, ko: -1, komi: 0.5 }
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
        let mut handle = Handle::new(Builder::default()).unwrap();
        handle.engine = Engine::new(Faulty, Settings::default());
        let (c_position, mut answer) = (c_position(&[0; 25], 2), MaybeUninit::uninit());
        // SAFETY: the pointers are to live values, and there are 25 cells.
        let code = unsafe {
            crate::playout_genmove(Some(&mut handle), Some(&c_position), answer.as_mut_ptr())
        };
        assert_eq!(code, Code::Internal as c_int);
    }

    #[test]
    fn boards_that_follow_each_other_are_one_game() {
        let mut handle = Handle::new(Builder::default()).unwrap();
        handle.engine = Engine::new(Scalar, Settings::default());
        handle.engine.settings_mut().playouts = Some(200);
        let mut cells = [0; 25];
        let mut moves_after = |cells: &mut [u8; 25], color: u8| {
            let answer =
                handle.genmove(Layout::Plain, &c_position(cells, color.into()), cells).unwrap();
            cells[answer.play as usize] = color;
            handle.game.as_ref().unwrap().move_count()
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
