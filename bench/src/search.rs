//! The `search` command.

use std::path::PathBuf;

use anyhow::anyhow;
use clap::Args;
use go_core::{Backend, Game, Komi, Policy, Size};
use go_engine::{Choice, Engine, Settings};
use go_simd::{Simd, Threaded};

use crate::race::{Clock, Entrant, ours, ours_from};
use crate::report::Report;
use crate::{pachi, peer_path};

/// The playouts for each move of the self-play game that leads to the middle-game position.
const OPENING_PLAYOUTS: u64 = 2000;

#[derive(Args)]
pub(crate) struct Search {
    /// The size of the board
    #[arg(long, value_name = "N", default_value_t = Size::NINE)]
    size: Size,
    /// pachi=PATH, a build of Pachi that plays this size
    #[arg(long, value_name = "NAME=PATH", value_parser = |text: &str| peer_path("pachi", text))]
    peer: Option<PathBuf>,
    #[command(flatten)]
    report: Report,
}

impl Search {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        let (size, cpu) = (self.size, Simd::widest());
        let mut entrants =
            Vec::from_iter(self.peer.as_ref().map(|path| pachi::entrant(path, size)));
        let skipped = self.peer.is_none().then(|| (pachi::NAME.to_owned(), "no --peer"));
        entrants.push(ours(cpu, size, Policy::Pattern, Clock::Wall));
        self.report.compare(size, Clock::Wall, entrants, skipped.as_slice())?;

        for game in [Game::new(size), middle_game(size)?] {
            let (cores, moves) = (Threaded::default(), game.move_count());
            let bare = ours_from(cpu, *game.position(), Policy::Pattern, Clock::Wall);
            let entrants = vec![
                Entrant { name: format!("playouts at move {moves}"), ..bare },
                searches(format!("search at move {moves}"), cpu, &game),
                searches(format!("search at move {moves} x{}", cores.threads()), cores, &game),
            ];
            self.report.compare(size, Clock::Wall, entrants, &[])?;
        }
        Ok(())
    }
}

/// The engine's game against itself, after `area / 3` moves.
pub(crate) fn middle_game(size: Size) -> anyhow::Result<Game> {
    let mut settings = Settings::default();
    (settings.playouts, settings.resign_below) = (Some(OPENING_PLAYOUTS), 0.0);
    let (mut engine, mut game) = (Engine::new(Simd::widest(), settings), Game::new(size));
    while game.move_count() < size.area() / 3 {
        let color = game.position().to_move();
        match engine.choose(&game, color, Komi::default())?.choice {
            Choice::Move(chosen) => game.play(color, chosen)?,
            Choice::Resign => return Err(anyhow!("the engine resigned the opening")),
        };
    }
    Ok(game)
}

/// Each turn chooses a move with a new tree.
fn searches(name: String, backend: impl Backend + Send + 'static, game: &Game) -> Entrant {
    let (mut engine, game) = (Engine::new(backend, Settings::default()), game.clone());
    let run = move |count| {
        engine.settings_mut().playouts = Some(count);
        engine.settings_mut().seed += 1;
        let decision = engine.choose(&game, game.position().to_move(), Komi::default())?;
        Ok(decision.playouts() as f64 / decision.elapsed.as_secs_f64())
    };
    Entrant { name, run: Box::new(run) }
}
