//! The game of an experiment: 9x9 Go, or one in GDL.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::mpsc;

use anyhow::{Context, ensure};
use clap::Args;
use ggp_merge::{Key, Progress, Search, Task, Team};
use ggp_player::{Contestant, Game, Helper, Player, Settings, play_match};
use go_engine::Engine;

/// One worker, on one thread.
pub(super) type Searcher = Box<dyn Search + Send>;

#[derive(Args, Clone)]
pub(crate) struct Subject {
    /// Play this rule sheet, such as Connect Four's, instead of 9x9 Go
    #[arg(long, value_name = "GAME.kif")]
    gdl: Option<PathBuf>,
}

impl Subject {
    pub(super) fn title(&self) -> String {
        self.gdl.as_deref().map_or("9x9 Go".into(), crate::ggp::name)
    }

    /// The game's name in a cluster's keys.
    pub(super) fn game(&self) -> &'static str {
        if self.gdl.is_some() { Helper::GAME } else { Engine::GAME }
    }

    /// The arguments that select the same game in a worker process.
    pub(super) fn arguments(&self) -> impl Iterator<Item = &OsStr> {
        self.gdl.iter().flat_map(|path| [OsStr::new("--gdl"), path.as_os_str()])
    }

    /// The grounded GDL game, or `None` for Go.
    pub(super) fn ground(&self) -> anyhow::Result<Option<Game>> {
        self.gdl.as_deref().map(crate::ggp::grounded).transpose()
    }

    pub(super) fn searcher(&self) -> Searcher {
        match self.gdl {
            Some(_) => Box::new(Helper::new(&Settings::default())),
            None => Box::new(super::engine(None, 0)),
        }
    }

    /// The tasks to post in turn, with the keys that their answers may have. In GDL they are the first
    /// choice of each of two roles, so that no search counts a tree that was kept from the last.
    pub(super) fn openings(&self) -> anyhow::Result<Vec<(Task, Vec<Key>)>> {
        let Some(game) = self.ground()? else {
            let (task, children) = super::opening()?;
            return Ok(vec![(task, children.iter().map(|child| child.key).collect())]);
        };
        ensure!(game.rules().roles().len() == 2, "the game must have two roles");
        let mut settings = Settings::default();
        settings.playouts = Some(1000);
        let [(first, first_seen), (second, second_seen)] = [(); 2].map(|()| {
            let ((sender, receiver), mut helper) = (mpsc::channel(), self.searcher());
            let recorder = move |task: &Task, progress: &Progress<'_>| {
                let children = helper.search(task, progress)?;
                let keys = children.iter().map(|child| child.key).collect();
                sender.send((Task::new(task.position.clone()), keys))?;
                Ok(children)
            };
            let player = Player::with_team(&game, &settings, Team::new().with_helpers([recorder]));
            (Contestant::Uct(Box::new(player)), receiver)
        });
        play_match(&game, &mut [first, second], 0)?;
        let first_task =
            |seen: mpsc::Receiver<_>| seen.try_recv().context("a role never has a choice");
        [first_seen, second_seen].into_iter().map(first_task).collect()
    }
}
