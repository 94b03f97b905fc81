//! KataGo itself, asked over GTP for its network's raw answer.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use go_core::{Color, Game, KoRule, Komi, Scoring};

/// From model version 12, `kata-raw-nn` by default blends in the network's optimistic policy.
const CONFIG: &str = "rules=tromp-taylor,numSearchThreads=1,numEigenThreadsPerModel=1,\
    logAllGTPCommunication=false,logSearchInfo=false,logToStderr=false,\
    nnCacheSizePowerOfTwo=8,nnMutexPoolSizePowerOfTwo=4,rootPolicyOptimism=0";

pub(super) struct KataGo {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl KataGo {
    pub(super) fn start(folder: &Path, network: &Path) -> Self {
        let mut process = Command::new(folder.join("bin/katago"))
            .args(["gtp", "-config", "/dev/null", "-override-config", CONFIG, "-model"])
            .arg(network)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("KATAGO_DIR has bin/katago");
        Self { replies: BufReader::new(process.stdout.take().unwrap()), process }
    }

    fn ask(&mut self, command: &str) -> String {
        writeln!(self.process.stdin.as_mut().unwrap(), "{command}").unwrap();
        let mut reply = String::new();
        while !reply.ends_with("\n\n") {
            assert!(self.replies.read_line(&mut reply).unwrap() > 0, "KataGo quit at {command}");
        }
        reply.strip_prefix('=').unwrap_or_else(|| panic!("{command}: {reply}")).to_owned()
    }

    /// The numbers after each name in the reply to `kata-raw-nn 0`. An illegal move has NaN.
    pub(super) fn evaluate(&mut self, game: &Game, komi: Komi) -> HashMap<String, Vec<f32>> {
        self.set_up(game, komi);
        let (mut fields, mut name) = (HashMap::<_, Vec<_>>::new(), "");
        let reply = self.ask("kata-raw-nn 0");
        for word in reply.split_whitespace() {
            match word.parse() {
                Ok(number) => fields.entry(name.to_owned()).or_default().push(number),
                Err(_) => name = word,
            }
        }
        fields
    }

    fn set_up(&mut self, game: &Game, komi: Komi) {
        let rules = game.rules();
        let ko = match rules.ko {
            KoRule::Simple => "SIMPLE",
            KoRule::Positional => "POSITIONAL",
            KoRule::Situational => "SITUATIONAL",
        };
        let (scoring, tax) = match rules.scoring {
            Scoring::Area => ("AREA", "NONE"),
            Scoring::Territory => ("TERRITORY", "SEKI"),
        };
        self.ask(&format!("boardsize {}", game.size()));
        self.ask("clear_board");
        self.ask(&format!(
            r#"kata-set-rules {{"ko":"{ko}","scoring":"{scoring}","tax":"{tax}","suicide":{},"friendlyPassOk":{},"hasButton":false,"whiteHandicapBonus":"0"}}"#,
            rules.suicide, rules.friendly_pass
        ));
        self.ask(&format!("komi {komi}"));
        let stones = Color::BOTH.into_iter().flat_map(|color| {
            game.start().board().stones(color).iter().map(move |point| format!(" {color} {point}"))
        });
        self.ask(&format!("set_position{}", String::from_iter(stones)));
        for (color, next) in game.moves() {
            self.ask(&format!("play {color} {next}"));
        }
    }
}

impl Drop for KataGo {
    fn drop(&mut self) {
        // It may have quit already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
