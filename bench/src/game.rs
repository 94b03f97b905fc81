//! A game of 9x9 between two engines in this process.

use go_core::{Color, Game, Komi, Size};
use go_engine::{Choice, Engine, EngineError};

/// Plays a game in which the first engine is Black. With the default komi there is no draw. Each search is
/// passed to `around` with its side, to run.
pub(crate) fn winner(
    mut players: [&mut Engine; 2],
    mut around: impl FnMut(
        Color,
        &mut dyn FnMut() -> Result<Choice, EngineError>,
    ) -> anyhow::Result<Choice>,
) -> anyhow::Result<Color> {
    let (mut game, komi) = (Game::new(Size::NINE), Komi::default());
    // Games are scored as they stand, so that neither side judges what is dead.
    players.iter_mut().for_each(|player| player.settings_mut().captures_dead_stones = true);
    while !game.is_over() && game.move_count() < Size::NINE.move_limit() as usize {
        let color = game.position().to_move();
        match around(color, &mut || Ok(players[color.index()].choose(&game, color, komi)?.choice))?
        {
            Choice::Move(chosen) => game.play(color, chosen)?,
            Choice::Resign => return Ok(!color),
        };
    }
    Ok(if game.board().score(komi).lead(Color::Black) > 0.0 { Color::Black } else { Color::White })
}
