//! A file of labelled positions on one size of board. `docs/training.md` gives the format.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use go_core::{Color, Size, Symmetry};
use go_net::{Features, Prediction, Query};

const MAGIC: &[u8; 8] = b"GO-SHARD";
const VERSION: u32 = 1;

pub(crate) struct Shard {
    size: Size,
    positions: usize,
    records: Vec<u8>,
    features: Features,
}

impl Shard {
    pub(crate) fn new(size: Size) -> Self {
        Self { size, positions: 0, records: Vec::new(), features: Features::default() }
    }

    pub(crate) fn positions(&self) -> usize {
        self.positions
    }

    /// Adds the inputs of `query`, and `label` as the side to move sees it. Both are stored unturned.
    pub(crate) fn push(&mut self, query: Query<'_>, label: &Prediction) {
        query.with_symmetry(Symmetry::IDENTITY).write_features(&mut self.features);
        let sign = if query.game().position().to_move() == Color::Black { 1.0 } else { -1.0 };
        let (edge, decided) = (sign * (label.win_rate - 0.5), (1.0 - label.no_result) / 2.0);
        let outcomes = [(decided + edge).max(0.0), (decided - edge).max(0.0), label.no_result];
        let scores = [sign * label.score_mean, label.score_stdev, sign * label.lead];

        let numbers = self.features.global.iter().chain(&outcomes).chain(&scores);
        self.records.extend(numbers.flat_map(|number| number.to_le_bytes()));
        for point in self.features.spatial.chunks(Features::SPATIAL) {
            let bits = point.iter().rev().fold(0, |bits, &one| bits << 1 | u32::from(one != 0.0));
            self.records.extend(bits.to_le_bytes());
        }
        let policy = label.policy.iter().map(|share| (share * 65535.0).round() as u16);
        self.records.extend(policy.flat_map(u16::to_le_bytes));
        let ownership = label.ownership.iter().map(|owner| (sign * owner * 127.0).round() as i8);
        self.records.extend(ownership.flat_map(i8::to_le_bytes));
        self.positions += 1;
    }

    /// The file appears whole or not at all, so a run that was killed can trust what it finds.
    pub(crate) fn save(&self, path: &Path) -> io::Result<()> {
        // The name is fixed, so that the next run overwrites a draft that a kill left behind.
        let draft = path.with_added_extension("part");
        let mut file = File::create(&draft)?;
        file.write_all(MAGIC)?;
        for number in [VERSION, self.size.get() as u32, self.positions as u32] {
            file.write_all(&number.to_le_bytes())?;
        }
        file.write_all(&self.records)?;
        file.sync_all()?;
        fs::rename(draft, path)
    }
}
