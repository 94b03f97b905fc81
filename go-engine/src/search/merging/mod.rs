//! The engine in a team: as the one that leads a search, and as one that follows.

mod position;
mod reward;

use ggp_merge::{Child, Progress, Rule, SearchError, Task, Team};

use crate::search::{Purpose, Request, RootView, SearchResult};
use crate::{Candidate, EngineError, Settings, Teamwork};

/// What a team found together.
pub(crate) struct TeamResult {
    /// Best first. Their totals have only playouts and wins.
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) teamwork: Teamwork,
}

/// Runs `own` beside the team's searches. Its candidates come back in the team's order.
pub(crate) fn lead(
    team: &mut Team,
    rule: Rule,
    settings: &Settings,
    request: &Request<'_>,
    mut own: impl FnMut(&Request<'_>) -> Result<SearchResult, EngineError>,
) -> Result<(SearchResult, TeamResult), EngineError> {
    let moves = request.moves();
    let mut task = Task::new(position::write(request)).with_seed(settings.seed);
    task.time = request.time;
    task.visits = Some(request.playout_limit(settings, moves.len()));

    let mut found = None;
    let mut search = |task: &Task, progress: &Progress<'_>| {
        let result = monitored(&Request { time: task.time, ..*request }, progress, &mut own);
        let children = result.as_ref().map(|result| reward::children(request, &result.candidates));
        let children = children.map_err(|error| error.to_string().into());
        found = Some(result);
        children
    };
    let level = team.search(&mut search, &task, moves.into_iter().map(reward::key));
    let mut result = found.expect("a team always runs its leader's search")?;
    let level = level.expect("it fails only with that search, which names legal moves");

    let ranking = level.ranking(rule);
    let place = |candidate: &Candidate| {
        ranking.iter().position(|merged| merged.key() == reward::key(candidate.play))
    };
    result.candidates.sort_by_cached_key(place);
    let merge = |(own, merged): (&Candidate, _)| {
        Candidate::played_out(own.play, reward::totals(merged, request.color), request.komi)
    };
    let candidates = result.candidates.iter().zip(&ranking).map(merge).collect();
    let teamwork = Teamwork {
        workers: level.workers(),
        playouts: level.visits().try_into().unwrap_or(u64::MAX),
    };
    Ok((result, TeamResult { candidates, teamwork }))
}

/// Does another engine's task with `search`.
pub(crate) fn follow(
    task: &Task,
    progress: &Progress<'_>,
    settings: &Settings,
    search: impl FnOnce(&Settings, &Request<'_>) -> Result<SearchResult, EngineError>,
) -> Result<Vec<Child>, SearchError> {
    let (game, color, komi) = position::read(&task.position)?;
    let mut settings = Settings { seed: task.seed, ..settings.clone() };
    if settings.playouts.is_none() && settings.playouts_per_candidate.is_none() {
        settings.playouts = task.visits;
    }
    let time = task.time.into_iter().chain(settings.time).min();
    let request = &Request { time, ..Request::new(&game, color, komi, Purpose::Totals) };
    let result = monitored(request, progress, |request| search(&settings, request))?;
    Ok(reward::children(request, &result.candidates))
}

fn monitored<T>(
    request: &Request<'_>,
    progress: &Progress<'_>,
    search: impl FnOnce(&Request<'_>) -> T,
) -> T {
    let monitor = |root: &RootView<'_>| {
        progress.go_on(|| reward::children(request, &(root.candidates)()))
            && request.should_continue(root)
    };
    // The search must not stop early: this tree's best move need not be the team's.
    search(&Request { monitor: Some(&monitor), purpose: Purpose::Totals, ..*request })
}
