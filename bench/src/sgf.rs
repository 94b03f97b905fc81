//! The `sgf` command: how fast each kind of file is read.

use std::hint::black_box;
use std::io::{self, Write};
use std::time::Instant;

use clap::Args;
use go_core::Generator;
use go_sgf::Collection;
use serde_json::json;

use crate::race::{Turn, take_turns};
use crate::report::Report;

const MOVES: usize = 250;

#[derive(Args)]
pub(crate) struct Sgf {
    /// The size of each file. It is also read at ten times that
    #[arg(long, value_name = "MB", default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..=6))]
    megabytes: u8,
    #[command(flatten)]
    report: Report,
}

#[derive(Clone, Copy)]
enum Kind {
    Moves,
    Server,
    ShiftJis,
    Nested,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Moves => "bare moves",
            Self::Server => "clocks and chat",
            Self::ShiftJis => "Shift-JIS, no CA",
            Self::Nested => "one game, nested",
        }
    }

    /// A file of about `bytes`. Its moves are random, since reading does not play them.
    fn file(self, bytes: usize) -> Vec<u8> {
        let (mut random, mut file) = (Generator::new(1, 0), Vec::new());
        let mut play = |number: usize| {
            let [column, row] = [(); 2].map(|()| char::from(b'a' + random.below(19) as u8));
            format!(";{}[{column}{row}]", ["B", "W"][number % 2])
        };
        if let Self::Nested = self {
            let opened = (0..bytes / 8).map(|number| format!("({}", play(number)));
            return (String::from_iter(opened) + &")".repeat(bytes / 8)).into();
        }
        while file.len() < bytes {
            let mut game =
                "(;GM[1]FF[4]SZ[19]KM[6.5]PB[Black]PW[White]DT[2020-01-01]RE[B+R]\n".to_owned();
            for number in 0..MOVES {
                game += &play(number);
                game += match (self, number % 10) {
                    (Self::Server, 0) => "BL[295.374]C[guest [2k\\]: why not the corner?\n]\n",
                    (Self::Server, _) => "WL[1200.25]\n",
                    (Self::ShiftJis, 0) => "C[この手は可能ですが、黒が少し良いでしょう。]\n",
                    _ => "",
                };
            }
            file.extend(encoding_rs::SHIFT_JIS.encode(&(game + ")\n")).0.iter());
        }
        file
    }
}

impl Sgf {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        let (bytes, mut out) = (usize::from(self.megabytes) * 1_000_000, io::stdout());
        if !self.report.json {
            writeln!(out, "Read and dropped; median of {} rounds (quartiles)", self.report.rounds)?;
            writeln!(
                out,
                "{:18}{:>6}  {:24}time for ten times the file",
                "", "MB/s", "ratio to sgf-parse"
            )?;
        }
        for kind in [Kind::Moves, Kind::Server, Kind::ShiftJis, Kind::Nested] {
            let (small, large) = (&kind.file(bytes), &kind.file(10 * bytes));
            let ours = |file: &[u8]| Ok(Collection::read(file)?);
            let peer = |file: &[u8]| Ok(sgf_parse::go::parse(str::from_utf8(file)?)?);
            let mut field = vec![timed(large, 1, ours), timed(small, 10, ours)];
            // It takes only UTF-8, and drops a tree by recursion.
            field.extend(matches!(kind, Kind::Moves | Kind::Server).then(|| timed(small, 1, peer)));
            let records = take_turns(field, self.report.rounds)?;

            let (name, rate) = (kind.name(), records[0].rate().median);
            let growth = 10.0 * records[1].ratio_to(&records[0]).median;
            let ratio = records.get(2).map(|peer| records[1].ratio_to(peer));
            if self.report.json {
                let ratio = ratio.map(|ratio| ratio.median);
                writeln!(
                    out,
                    "{}",
                    json!({ "name": name, "rate": rate, "ratio": ratio, "growth": growth })
                )?;
            } else {
                let ratio =
                    ratio.map_or("it cannot read this".to_owned(), |ratio| ratio.to_string());
                writeln!(out, "{name:18}{rate:6.0}  {ratio:24}{growth:.1}")?;
            }
        }
        Ok(())
    }
}

/// Times `read`, in megabytes a second. All the copies are kept until the last is read, so that ten
/// small files cause as many page faults as one large one does.
fn timed<T: 'static>(file: &[u8], copies: usize, read: fn(&[u8]) -> anyhow::Result<T>) -> Turn<'_> {
    let run = move || {
        let started = Instant::now();
        let records: Result<Vec<_>, _> = (0..copies).map(|_| read(file)).collect();
        drop(black_box(records?));
        Ok((copies * file.len()) as f64 / 1e6 / started.elapsed().as_secs_f64())
    };
    (String::new(), Box::new(run))
}
