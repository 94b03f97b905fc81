//! The `play` command.

mod diagram;
mod prompt;
mod screen;
mod session;

use std::io::{self, BufRead};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::Args;
use go_core::{Color, Komi, Size};
use go_engine::gtp::Lines;
use go_engine::review::words;
use go_engine::{Analysis, Choice, Engine, Level};

use crate::log;
use crate::options::{self, Options};
use prompt::Request;
use screen::Screen;
use session::Session;

/// The most moves of a hint that are shown.
const HINT_MOVES: usize = 5;

#[derive(Args)]
pub(crate) struct Play {
    /// The size of the board, from 2 to 19 [default: 9]
    #[arg(long, value_name = "N")]
    size: Option<Size>,
    /// White's compensation, in points [default: 7.5, or 0.5 with a handicap]
    #[arg(long, value_name = "K")]
    komi: Option<Komi>,
    /// Your colour, black or white [default: the engine plays both]
    #[arg(long, value_name = "COLOR")]
    human: Option<Color>,
    /// Black starts with this many stones, from 2 to 9, and White moves first
    #[arg(long, value_name = "N")]
    handicap: Option<usize>,
    /// Save the game here after every move. If the file is there, its game goes on
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
}

impl Play {
    pub(crate) fn run(&self, options: &Options) -> anyhow::Result<()> {
        ensure!(
            self.sgf.as_ref().is_none_or(|path| path != Path::new("-")),
            "--sgf needs a file, which - is not"
        );
        let mut engine = options.engine()?;
        let mut session = match self.sgf.as_deref().filter(|path| path.is_file()) {
            Some(path) => Session::resume(path, self, options.rules)?,
            None => Session::new(self, options.rules, engine.settings().level)?,
        };
        if let Some(level) = session
            .level
            .filter(|_| options.network.level.is_none() && engine.evaluator().is_some())
        {
            engine.settings_mut().level = level;
        }
        // A path that cannot be written fails now, and not after the first move.
        session.save(None)?;
        let (size, komi, seed) = (session.game.size(), session.komi, engine.settings().seed);
        let backend = options::describe(&engine, size);
        log(format_args!("{size}x{size}, komi {komi}, on {backend} with seed {seed}"));

        let screen = Screen::new(options.json, session.human.is_some());
        let result = play(&mut session, &mut engine, screen)?;
        let is_worth_keeping = session.human.is_some() && session.new_moves() > 1 && !options.json;
        if session.path.is_none()
            && is_worth_keeping
            && let Err(error) = session.save_as(numbered(&std::env::temp_dir()), result.as_deref())
        {
            log(format_args!("warning: the game is not saved: {error}"));
        }
        suggest_commands(&session, result.is_some())
    }
}

/// Says how to review a game that was saved, and how to go on with it.
fn suggest_commands(session: &Session, is_over: bool) -> anyhow::Result<()> {
    let Some(path) = &session.path else { return Ok(()) };
    let path = path.to_string_lossy();
    let path = shlex::try_quote(&path)?;
    if !is_over {
        let side = session.human.map(|color| format!(" --human {color}")).unwrap_or_default();
        log(format_args!("To go on with the game: go-engine play --sgf {path}{side}"));
    }
    log(format_args!("To review the game: go-engine analyze {path}"));
    Ok(())
}

/// Plays to the end and returns the result, or `None` if the person leaves.
fn play(
    session: &mut Session,
    engine: &mut Engine,
    mut screen: Screen,
) -> anyhow::Result<Option<String>> {
    let (mut input, komi) = (Lines::new(io::stdin().lock()), session.full_komi());
    screen.show_board(&session.game)?;
    while !session.game.is_over() {
        let color = session.game.position().to_move();
        let (choice, decision) = if session.human == Some(color) {
            let Some(choice) = human_turn(session, engine, &mut screen, &mut input)? else {
                return Ok(None);
            };
            (choice, None)
        } else {
            let decision = engine.choose(&session.game, color, komi)?;
            (decision.choice, Some(decision))
        };
        let Choice::Move(chosen) = choice else {
            let result = if color == Color::Black { "W+R" } else { "B+R" };
            session.save(Some(result))?;
            screen.show_result(&session.game, None, result, &format!("{color} resigns"))?;
            return Ok(Some(result.to_owned()));
        };
        session.game.play(color, chosen)?;
        session.save(None)?;
        screen.show_move(&session.game, color, chosen, decision.as_ref())?;
    }
    let count = engine.final_count(&session.game, komi)?;
    let result = count.score.to_string();
    session.save(Some(&result))?;
    screen.show_result(&session.game, Some((&count, komi)), &result, "both sides passed")?;
    Ok(Some(result))
}

/// Serves the person's commands until they choose, or leave.
fn human_turn(
    session: &mut Session,
    engine: &mut Engine,
    screen: &mut Screen,
    input: &mut Lines<impl BufRead>,
) -> anyhow::Result<Option<Choice>> {
    loop {
        match prompt::ask(input, &session.game)? {
            Request::Choose(choice) => return Ok(Some(choice)),
            Request::Quit => return Ok(None),
            Request::Undo => match session.undo() {
                Ok(()) => {
                    session.save(None)?;
                    screen.show_board(&session.game)?;
                }
                Err(why) => log(why),
            },
            Request::Score => log(words::standing(&analyze(session, engine)?)),
            Request::Hint => log(hint(&analyze(session, engine)?)),
            Request::Save(path) => save(session, path),
        }
    }
}

fn hint(analysis: &Analysis) -> String {
    let moves = analysis.variations.iter().take(1).flat_map(|best| best.moves().take(HINT_MOVES));
    match &Vec::from_iter(moves.map(|play| play.to_string()))[..] {
        [] => "the engine has no move to suggest".into(),
        [best] => format!("try {best}"),
        [best, rest @ ..] => format!("try {best}; then might follow {}", rest.join(" ")),
    }
}

/// Without a `path`, a game that has no file gets a numbered one in the current folder.
fn save(session: &mut Session, path: Option<PathBuf>) {
    let saved = match path.filter(|path| session.path.as_ref() != Some(path)) {
        Some(path) => session.save_as([path].into_iter(), None),
        None if session.path.is_none() => session.save_as(numbered(Path::new("")), None),
        None => Ok(()),
    };
    if let Err(error) = saved {
        log(format_args!("cannot save there: {error}"));
    } else if let Some(path) = &session.path {
        log(format_args!("saved in {path:?}"));
    }
}

/// Advice comes at full strength, whatever level the engine plays at.
fn analyze(session: &Session, engine: &mut Engine) -> anyhow::Result<Analysis> {
    let level = std::mem::replace(&mut engine.settings_mut().level, Level::FULL);
    let analysis =
        engine.analyze(&session.game, session.game.position().to_move(), session.full_komi());
    engine.settings_mut().level = level;
    Ok(analysis?)
}

fn numbered(folder: &Path) -> impl Iterator<Item = PathBuf> {
    (1_u64..).map(move |number| folder.join(format!("go-game-{number}.sgf")))
}
