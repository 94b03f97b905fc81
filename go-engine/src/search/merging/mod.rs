//! The engine in a team: as the one that leads a search, and as one that follows.

mod position;
mod reward;

use std::time::Instant;

use ggp_merge::{Child, Level, Progress, Rule, SearchError, Task, Team};
use go_core::{Game, Komi};

use crate::search::puct::{self, jobs};
use crate::search::{Purpose, Request, RootView, SearchResult, Searcher};
use crate::{Candidate, EngineError, Evaluator, Settings, Teamwork};

/// What a team found together.
pub(crate) struct TeamResult {
    /// Best first. Their totals have only playouts and wins.
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) teamwork: Teamwork,
}

/// Searches beside the team. With playouts, each worker grows a tree, and the candidates come back in the team's
/// order. With an evaluator, the workers evaluate leaves of this engine's tree.
pub(crate) fn lead(
    team: &mut Team,
    rule: Rule,
    searcher: &mut Searcher,
    settings: &Settings,
    request: &Request<'_>,
) -> Result<(SearchResult, TeamResult), EngineError> {
    let (started, evaluator) = (Instant::now(), searcher.evaluator_for(settings, request));
    let evaluator =
        evaluator.map(|one| identity(one).ok_or(EngineError::EvaluatorInTeam)).transpose()?;
    let moves = request.moves();
    let mut task =
        Task::new(position::write(request, evaluator.as_deref())).with_seed(settings.seed);
    task.time = request.time;
    task.visits = Some(request.playout_limit(settings, moves.len()));

    let mut found = None;
    let mut search = |task: &Task, progress: &Progress<'_>| {
        let result = match evaluator {
            // One tree needs no margin in which to merge.
            Some(_) => {
                let time = request.time.map(|time| time.saturating_sub(started.elapsed()));
                searcher
                    .search(settings, &Request { time, jobs: Some(progress.jobs()), ..*request })
            }
            None => monitored(&Request { time: task.time, ..*request }, progress, |request| {
                searcher.search(settings, request)
            }),
        };
        let children = result.as_ref().map(|result| reward::children(request, &result.candidates));
        let children = children.map_err(|error| error.to_string().into());
        found = Some(result);
        children
    };
    let level = team.search(&mut search, &task, moves.into_iter().map(reward::key));
    let mut result = found.expect("a team always runs its leader's search")?;
    let level = level.expect("it fails only with that search, which names legal moves");
    let playouts = level.visits().try_into().unwrap_or(u64::MAX);
    let teamwork = Teamwork { workers: level.workers() + result.workers, playouts };
    let candidates = if result.is_evaluated {
        result.candidates.clone()
    } else {
        merge(&level, rule, request, &mut result)
    };
    Ok((result, TeamResult { candidates, teamwork }))
}

/// Puts the `result`'s candidates in the team's order, and returns them with the team's totals.
fn merge(
    level: &Level,
    rule: Rule,
    request: &Request<'_>,
    result: &mut SearchResult,
) -> Vec<Candidate> {
    let ranking = level.ranking(rule);
    let place = |candidate: &Candidate| {
        ranking.iter().position(|merged| merged.key() == reward::key(candidate.play))
    };
    result.candidates.sort_by_cached_key(place);
    let merge = |(own, merged): (&Candidate, _)| {
        Candidate::played_out(own.play, reward::totals(merged, request.color), request.komi)
    };
    result.candidates.iter().zip(&ranking).map(merge).collect()
}

/// Does another engine's task.
pub(crate) fn follow(
    task: &Task,
    progress: &Progress<'_>,
    searcher: &mut Searcher,
    settings: &Settings,
) -> Result<Vec<Child>, SearchError> {
    let position::Read { mut game, color, komi, evaluator } = position::read(&task.position)?;
    if let Some(wanted) = evaluator {
        game.set_to_move(color);
        return evaluate_for(wanted, &game, komi, searcher, progress).map(|()| Vec::new());
    }
    let mut settings = Settings { seed: task.seed, ..settings.clone() };
    if settings.playouts.is_none() && settings.playouts_per_candidate.is_none() {
        settings.playouts = task.visits;
    }
    let time = task.time.into_iter().chain(settings.time).min();
    let request = &Request { time, ..Request::new(&game, color, komi, Purpose::Totals) };
    let result = monitored(request, progress, |request| searcher.play_out(&settings, request))?;
    Ok(reward::children(request, &result.candidates))
}

/// Evaluates leaves below `game` until the task ends, if this engine has the `wanted` evaluator.
fn evaluate_for(
    wanted: &str,
    game: &Game,
    komi: Komi,
    searcher: &Searcher,
    progress: &Progress<'_>,
) -> Result<(), SearchError> {
    let evaluator = searcher.puct.as_ref().map(|puct| &*puct.evaluator);
    let (own, fingerprint) = (evaluator.and_then(identity), wanted.split(' ').next());
    let Some(evaluator) =
        evaluator.filter(|_| own.as_ref().is_some_and(|own| own.split(' ').next() == fingerprint))
    else {
        let (wanted, own) = (wanted.escape_debug(), own.unwrap_or("none".into()));
        return Err(
            format!("the engine has the network {wanted}, and this worker has {own}").into()
        );
    };
    let threads = puct::threads_on(evaluator, searcher.backend.cores());
    progress.serve_jobs(threads, |job| jobs::answer(evaluator, game, komi, job))
}

/// An evaluator's fingerprint, and then its name for people to read.
fn identity(evaluator: &dyn Evaluator) -> Option<String> {
    Some(format!("{:016x} ({})", evaluator.fingerprint()?, evaluator.name().escape_debug()))
}

fn monitored<T>(
    request: &Request<'_>,
    progress: &Progress<'_>,
    search: impl FnOnce(&Request<'_>) -> T,
) -> T {
    let monitor = |root: &RootView<'_>| {
        if let Some(mut tree) = root.sharing {
            progress.share(tree.playouts, &mut tree);
        }
        progress.go_on(|| reward::children(request, &(root.candidates)()))
            && request.should_continue(root)
    };
    // The search must not stop early: this tree's best move need not be the team's.
    search(&Request { monitor: Some(&monitor), purpose: Purpose::Totals, ..*request })
}
