//! Connect Four on bitboards, played by the general game player's search against itself.
//!
//! `cargo run --release -p ggp-player --example connect_four`

use std::time::Duration;

use ggp_player::{GameState, NativePlayer, Settings};

/// A column has seven bits, from the bottom up. The top one stays empty, so that no line wraps.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct ConnectFour {
    discs: [u64; 2],
    turn: usize,
}

fn has_four(discs: u64) -> bool {
    [1, 6, 7, 8].into_iter().any(|step| {
        let pairs = discs & discs >> step;
        pairs & pairs >> (2 * step) != 0
    })
}

impl GameState for ConnectFour {
    /// A column, from 0 to 6.
    type Move = u8;

    fn legal_moves(&self, role: usize, moves: &mut Vec<u8>) {
        let taken = self.discs[0] | self.discs[1];
        if role == self.turn {
            moves.extend((0..7).filter(|column| taken >> (7 * column + 5) & 1 == 0));
        }
    }

    fn play(&mut self, moves: &[u8]) {
        // Adding a column's lowest bit carries up to its first empty cell.
        let taken = self.discs[0] | self.discs[1];
        self.discs[self.turn] |= (taken + (1 << (7 * moves[0]))) & !taken;
        self.turn = 1 - self.turn;
    }

    fn goal(&self, role: usize) -> Option<u8> {
        if has_four(self.discs[1 - self.turn]) {
            return Some(if role == self.turn { 0 } else { 100 });
        }
        ((self.discs[0] | self.discs[1]).count_ones() == 42).then_some(50)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut settings = Settings::default();
    settings.time = Some(Duration::from_millis(100));
    settings.threads = std::thread::available_parallelism()?;
    let mut player = NativePlayer::new(ConnectFour::default(), &settings);
    while player.state().goal(0).is_none() {
        let role = player.state().turn;
        let (column, decision) = player.choose(role, None)?;
        println!("{} plays {decision}", ["X", "O"][role]);
        player.play(&[column])?;
    }
    for row in (0..6).rev() {
        let cells =
            (0..7).map(|column| player.state().discs.map(|own| own >> (7 * column + row) & 1));
        println!(
            "{}",
            String::from_iter(cells.map(|[x, o]| [". ", "X ", "O "][(x + 2 * o) as usize]))
        );
    }
    Ok(())
}
