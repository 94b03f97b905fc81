//! The points that each move of a game loses, as KataGo's analysis engine finds them with b10.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, thread};

use anyhow::{Context, ensure};
use ggp_merge::Key;
use go_core::{Color, Game, Komi};
use serde_json::{Value, json};

const VISITS: u32 = 200;
const CONFIG: &str = "reportAnalysisWinratesAs=BLACK,numSearchThreadsPerAnalysisThread=1,nnMaxBatchSize=64,\
    nnCacheSizePowerOfTwo=18,nnMutexPoolSizePowerOfTwo=12,logToStderr=false";

/// Asks for every position of a `game`. `komi` includes any points for a handicap.
pub(super) fn query(game: &Game, komi: Komi) -> Value {
    let (moves, start) = (Vec::from_iter(game.moves()), game.start().board());
    let stones = Color::BOTH
        .into_iter()
        .flat_map(|color| start.stones(color).iter().map(move |point| (color, point.to_string())));
    let pair = |(color, place): (Color, String)| {
        json!([if color == Color::Black { "B" } else { "W" }, place])
    };
    let size = game.size().get();
    let mut query = json!({
        "initialStones": Vec::from_iter(stones.map(pair)),
        "moves": Vec::from_iter(moves.iter().map(|(color, play)| pair((*color, play.to_string())))),
        "rules": game.rules().to_string(), "whiteHandicapBonus": "0", "komi": komi.get(),
        "boardXSize": size, "boardYSize": size, "analyzeTurns": Vec::from_iter(0..=moves.len()), "maxVisits": VISITS,
    });
    query["id"] = format!("{:016x}", Key::of(query.to_string()).0).into();
    query
}

/// For each query, Black's lead in each position. Answers are kept in the folder `kept`, since they take a core
/// about ten minutes a game.
pub(super) fn leads(
    queries: &[Value],
    katago: Option<&Path>,
    kept: &Path,
) -> anyhow::Result<Vec<Vec<f64>>> {
    let file =
        |query: &Value| kept.join(query["id"].as_str().unwrap_or_default()).with_extension("json");
    let missing = Vec::from_iter(queries.iter().filter(|query| !file(query).exists()));
    if !missing.is_empty() {
        let katago = katago.context("some games have no reference yet; give --peer katago=DIR")?;
        fs::create_dir_all(kept).with_context(|| format!("cannot make the folder {kept:?}"))?;
        analyze(katago, &missing, |query, leads| {
            Ok(fs::write(file(query), json!(leads).to_string())?)
        })?;
    }
    let read = |path| anyhow::Ok(serde_json::from_slice(&fs::read(path)?)?);
    queries
        .iter()
        .map(|query| read(file(query)).with_context(|| format!("cannot read {:?}", file(query))))
        .collect()
}

/// Calls `done` with each game's leads as soon as it has them all.
fn analyze(
    folder: &Path,
    queries: &[&Value],
    done: impl Fn(&Value, Vec<f64>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let config =
        format!("{CONFIG},numAnalysisThreads={}", 2 * thread::available_parallelism()?.get());
    let mut process = test_redis::Process(
        Command::new(folder.join("bin/katago"))
            .args(["analysis", "-config", "/dev/null", "-override-config", &config, "-model"])
            .arg(&crate::network::networks(folder)[1])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("KataGo did not start")?,
    );
    let (mut input, output) =
        process.0.stdin.take().zip(process.0.stdout.take()).context("KataGo has no pipes")?;
    // It reads all its queries at once, and ends when they are answered.
    queries.iter().try_for_each(|query| writeln!(input, "{query}"))?;
    drop(input);
    let (mut found, mut finished) = (HashMap::<_, Vec<_>>::new(), 0);
    for answer in
        serde_json::Deserializer::from_reader(std::io::BufReader::new(output)).into_iter::<Value>()
    {
        let answer = answer?;
        ensure!(answer["error"].is_null(), "KataGo says: {}", answer["error"]);
        let lead = answer["turnNumber"].as_u64().zip(answer["rootInfo"]["scoreLead"].as_f64());
        let Some((lead, query)) =
            lead.zip(queries.iter().find(|query| query["id"] == answer["id"]))
        else {
            continue;
        };
        let leads = found.entry(&query["id"]).or_default();
        leads.push(lead);
        if Some(leads.len()) == query["analyzeTurns"].as_array().map(Vec::len) {
            leads.sort_by_key(|&(turn, _)| turn);
            done(query, leads.iter().map(|&(_, lead)| lead).collect())?;
            finished += 1;
            crate::log(format_args!("KataGo has analysed {finished} of {} games", queries.len()));
        }
    }
    ensure!(finished > 0, "KataGo ended without an answer");
    Ok(())
}
