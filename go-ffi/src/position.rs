//! A position as C gives it.

use std::ffi::c_int;

use go_core::{Move, Position, Size};

use crate::error::{Code, Error};
use crate::layout::{self, Layout};

/// `playout_position`.
#[derive(Debug)]
#[repr(C)]
pub struct CPosition {
    pub(crate) cells: *const u8,
    pub(crate) size: c_int,
    pub(crate) to_move: c_int,
    pub(crate) ko: c_int,
    pub(crate) komi: f64,
}

impl CPosition {
    pub(crate) fn size(&self) -> Result<Size, Error> {
        let size = Size::new(self.size.try_into().unwrap_or(0));
        size.map_err(|why| Code::Size.because(format_args!("the size is {}: {why}", self.size)))
    }

    pub(crate) fn position(&self, layout: Layout, cells: &[u8]) -> Result<Position, Error> {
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
