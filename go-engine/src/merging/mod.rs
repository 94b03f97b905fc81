//! The engine in a team: as the one that leads a search, and as one that follows.

mod position;
mod reward;

use ggp_merge::{Child, Progress, Rule, SearchError, Task, Team};

use crate::request::{Findings, Glimpse, Purpose, Request};
use crate::{Candidate, EngineError, Settings, Teamwork};

/// What a team found together.
pub(crate) struct Merged {
    /// Best first. Their totals have only playouts and wins.
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) teamwork: Teamwork,
}

/// Runs `own` beside the team's searches. Its findings come back in the team's order.
pub(crate) fn lead(
    team: &mut Team,
    rule: Rule,
    settings: &Settings,
    request: &Request<'_>,
    mut own: impl FnMut(&Request<'_>) -> Result<Findings, EngineError>,
) -> Result<(Findings, Merged), EngineError> {
    let moves = request.moves();
    let mut task = Task::new(position::write(request)).with_seed(settings.seed);
    task.time = request.time;
    task.visits = Some(request.playout_limit(settings, moves.len()));

    let mut found = None;
    let mut search = |task: &Task, progress: &Progress<'_>| {
        let findings = watched(&Request { time: task.time, ..*request }, progress, &mut own);
        let children =
            findings.as_ref().map(|findings| reward::children(request, &findings.candidates));
        let children = children.map_err(|error| error.to_string().into());
        found = Some(findings);
        children
    };
    let level = team.search(&mut search, &task, moves.into_iter().map(reward::key));
    let mut findings = found.expect("a team always runs its leader's search")?;
    let level = level.expect("it fails only with that search, which names legal moves");

    let ranking = level.ranking(rule);
    let place = |candidate: &Candidate| {
        ranking.iter().position(|merged| merged.key() == reward::key(candidate.play))
    };
    findings.candidates.sort_by_cached_key(place);
    let merge = |(own, merged): (&Candidate, _)| Candidate {
        play: own.play,
        totals: reward::totals(merged, request.color),
    };
    let candidates = findings.candidates.iter().zip(&ranking).map(merge).collect();
    let teamwork = Teamwork {
        workers: level.workers(),
        playouts: level.visits().try_into().unwrap_or(u64::MAX),
    };
    Ok((findings, Merged { candidates, teamwork }))
}

/// Does another engine's task with `search`.
pub(crate) fn follow(
    task: &Task,
    progress: &Progress<'_>,
    settings: &Settings,
    search: impl FnOnce(&Settings, &Request<'_>) -> Result<Findings, EngineError>,
) -> Result<Vec<Child>, SearchError> {
    let (game, color, komi) = position::read(&task.position)?;
    let mut settings = Settings { seed: task.seed, ..settings.clone() };
    if settings.playouts.is_none() && settings.playouts_per_candidate.is_none() {
        settings.playouts = task.visits;
    }
    let time = task.time.into_iter().chain(settings.time).min();
    let request = &Request { time, ..Request::new(&game, color, komi, Purpose::Totals) };
    let findings = watched(request, progress, |request| search(&settings, request))?;
    Ok(reward::children(request, &findings.candidates))
}

fn watched<T>(
    request: &Request<'_>,
    progress: &Progress<'_>,
    search: impl FnOnce(&Request<'_>) -> T,
) -> T {
    let watch = |glimpse: &Glimpse<'_>| {
        progress.go_on(|| reward::children(request, &(glimpse.candidates)()))
            && request.is_wanted(glimpse)
    };
    // One tree's lead does not decide a team's move.
    search(&Request { watch: Some(&watch), purpose: Purpose::Totals, ..*request })
}
