//! What a run has to work with, and how a command of the plan is filled in and run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::str::FromStr;
use std::{env, fs};

use anyhow::{Context, ensure};
use serde_json::{Value, json};

const PEERS: [&str; 18] = [
    "libego",
    "pachi",
    "pachi-player",
    "gnugo",
    "katago",
    "nneonneo",
    "nneonneo-2",
    "nneonneo-3",
    "tdl2048",
    "ggplib",
    "ggplib-player",
    "ggp-base",
    "ggp-repository",
    "ggp-player-c679984",
    "go-engine-c679984",
    "ptx-sim",
    "ptxas",
    "go-engine-cuda",
];

#[derive(Clone)]
pub(super) struct Peer {
    name: String,
    path: PathBuf,
}

impl FromStr for Peer {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let known = text.split_once('=').filter(|(name, _)| PEERS.contains(name));
        let (name, path) = known.ok_or_else(|| {
            format!("a peer is NAME=PATH, and the names are {}", PEERS.join(", "))
        })?;
        let path = fs::canonicalize(path).map_err(|error| format!("{path}: {error}"))?;
        Ok(Self { name: name.to_owned(), path })
    }
}

pub(super) struct Setting<'a> {
    pub(super) is_quick: bool,
    pub(super) peers: &'a [Peer],
    pub(super) shared: &'a Path,
    pub(super) weights: Option<&'a Path>,
    pub(super) journal: Option<&'a Path>,
    pub(super) images: Option<PathBuf>,
}

/// Why a command cannot be run here.
pub(super) type Missing = String;

impl Setting<'_> {
    fn peers(&self, name: &str) -> impl Iterator<Item = &Path> {
        self.peers.iter().filter(move |peer| peer.name == name).map(|peer| &*peer.path)
    }

    pub(super) fn peer(&self, name: &str) -> Result<&Path, Missing> {
        self.peers(name).next().ok_or_else(|| format!("no --peer {name}=PATH"))
    }

    /// Chooses from `FULL|QUICK`.
    pub(super) fn scaled<'w>(&self, word: &'w str) -> &'w str {
        word.split_once('|').map_or(word, |(full, quick)| if self.is_quick { quick } else { full })
    }

    /// The rows that a command of the [plan](super::plan) prints, or one that says why it was skipped.
    pub(super) fn rows(&self, words: &str) -> anyhow::Result<Vec<Value>> {
        let filled: Result<Vec<_>, _> =
            words.split_whitespace().map(|word| self.fill(self.scaled(word))).collect();
        let words = match filled {
            Ok(words) => words.concat(),
            Err(missing) => return Ok(vec![json!({ "skipped": missing })]),
        };
        let mut command = Command::new(&words[0]);
        let output = command.args(&words[1..]).arg("--json").stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "{command:?} ended with {}", output.status);
        let rows = serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter()
            .collect::<Result<Vec<_>, _>>();
        rows.ok()
            .filter(|rows| !rows.is_empty())
            .with_context(|| format!("{command:?} printed no JSON"))
    }

    fn fill(&self, word: &str) -> Result<Vec<OsString>, Missing> {
        let (kind, rest) = word.split_once(':').unwrap_or(("", word));
        Ok(match kind {
            "program" => vec![program(rest)?.into()],
            "full-only" if self.is_quick => return Err("it takes too long for --quick".to_owned()),
            "cuda" if !cfg!(feature = "cuda") => return Err("it needs --features cuda".to_owned()),
            "full-only" | "cuda" => Vec::new(),
            "redis" => {
                test_redis::Server::start(&[]).map_err(|why| why.to_string())?;
                Vec::new()
            }
            "peer" => {
                let option = |path: &Path| {
                    [
                        "--peer".into(),
                        OsString::from_iter([
                            rest.split('-').next().unwrap_or(rest).as_ref(),
                            "=".as_ref(),
                            path.as_os_str(),
                        ]),
                    ]
                };
                self.peers(rest).flat_map(option).collect()
            }
            "svg" => self
                .images
                .iter()
                .flat_map(|images| ["--svg".into(), images.join(rest).into()])
                .collect(),
            "trained" => {
                let path = self.weights.ok_or("no --weights FILE")?;
                vec!["--weights".into(), path.into()]
            }
            "path" => vec![self.peer(rest)?.into()],
            "shared" => self.shared_files(rest)?,
            "engine" => {
                let (name, options) = rest.split_once('+').unwrap_or((rest, ""));
                let path = if PEERS.contains(&name) {
                    self.peer(name)?.to_owned()
                } else {
                    program(name)?
                };
                vec![format!("{} {}", quoted(path)?, options.replace('+', " ")).into()]
            }
            "journal" => {
                self.journal.iter().flat_map(|file| ["--journal".into(), file.into()]).collect()
            }
            "b6" => vec![self.b6()?.into()],
            "b10" => vec![crate::network::networks(self.peer("katago")?).swap_remove(1).into()],
            "katago" => {
                let (program, b6) =
                    (quoted(self.peer("katago")?.join("bin/katago"))?, quoted(self.b6()?)?);
                let config = quoted(&self.shared_files("go/katago.cfg")?[0])?;
                vec![
                    format!("{program} gtp -config {config} -model {b6} -override-config {rest}")
                        .into(),
                ]
            }
            _ => vec![word.into()],
        })
    }

    fn b6(&self) -> Result<PathBuf, Missing> {
        Ok(crate::network::networks(self.peer("katago")?).swap_remove(0))
    }

    /// A file, or all those in a folder.
    fn shared_files(&self, name: &str) -> Result<Vec<OsString>, Missing> {
        let path = self.shared.join(name);
        let Ok(entries) = fs::read_dir(&path) else {
            return if path.exists() {
                Ok(vec![path.into()])
            } else {
                Err(format!("--shared has no {name}"))
            };
        };
        let mut files = Vec::from_iter(entries.flatten().map(|entry| entry.path().into()));
        files.sort();
        Ok(files)
    }
}

fn quoted(path: impl AsRef<Path>) -> Result<String, Missing> {
    Ok(shlex::try_quote(&path.as_ref().to_string_lossy())
        .map_err(|why| why.to_string())?
        .into_owned())
}

/// The path of one of the workspace's programs, which is looked for beside this one.
fn program(name: &str) -> Result<PathBuf, Missing> {
    let own = env::current_exe().map_err(|why| why.to_string())?;
    let path = own.with_file_name(format!("{name}{}", env::consts::EXE_SUFFIX));
    if path.exists() {
        Ok(path)
    } else {
        Err(format!("{name} is not built; run `cargo build --release --workspace`"))
    }
}
