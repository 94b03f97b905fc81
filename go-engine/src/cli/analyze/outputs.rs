//! The files that a review writes. All are checked before any search.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};

use super::Analyze;
use crate::output::Output;

pub(super) struct Outputs {
    pub(super) page: Option<Output>,
    pub(super) each: Vec<RecordOutputs>,
}

pub(super) struct RecordOutputs {
    pub(super) svg: Option<Output>,
    pub(super) copy: Option<Output>,
}

impl Outputs {
    /// For the `records` that will be reviewed. No output may be another, or any file that was named.
    pub(super) fn new<'a>(
        analyze: &Analyze,
        records: impl Iterator<Item = &'a Path>,
    ) -> anyhow::Result<Self> {
        let Analyze { files, html, svg, annotate, .. } = analyze;
        // In `--html *.sgf`, the shell makes the first record the output.
        for path in
            [html, svg].into_iter().flatten().filter(|path| path.is_file() && !files.contains(path))
        {
            let is_record =
                |kind: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(kind));
            ensure!(
                !["sgf", "gib", "ngf"].into_iter().any(is_record),
                "cannot write {path:?}: it is a game record"
            );
        }
        let mut taken = Taken::default();
        for file in files {
            let role = if files.len() == 1 { "the record itself" } else { "one of the records" };
            taken.add(
                if file.as_os_str() == "-" { "/dev/stdin".into() } else { file.clone() },
                role,
            );
        }
        let page = html
            .clone()
            .map(|path| taken.claim(path, Some("also the file for --html")))
            .transpose()?;
        let (mut stems, mut each) = (BTreeMap::new(), Vec::new());
        for record in records {
            let stem = record.file_stem().unwrap_or_default();
            let mut claim = |given: &PathBuf, option, extension, role| {
                ensure!(
                    files.len() == 1 || given.is_dir(),
                    "with several records, {option} names a folder, and {given:?} is none"
                );
                match given.is_dir() {
                    // The stems and the extensions keep these apart.
                    true => taken.claim(given.join(stem).with_added_extension(extension), None),
                    false => taken.claim(given.clone(), Some(role)),
                }
            };
            // On some file systems, names that differ in case are one file.
            if let Some(other) = stems
                .insert(stem.to_string_lossy().to_lowercase(), record)
                .filter(|_| svg.is_some() || annotate.is_some())
            {
                bail!("{other:?} and {record:?} would be written to the same file");
            }
            let svg =
                svg.as_ref().map(|given| claim(given, "--svg", "svg", "also the file for --svg"));
            let copy = annotate
                .as_ref()
                .map(|given| claim(given, "--annotate", "sgf", "also the file for --annotate"));
            each.push(RecordOutputs { svg: svg.transpose()?, copy: copy.transpose()? });
        }
        Ok(Self { page, each })
    }
}

/// Files that no output may be, each with its role. Only those of one length can be the same file, so they are kept
/// by that, and thousands cost little.
#[derive(Default)]
struct Taken(BTreeMap<Option<u64>, Vec<(PathBuf, &'static str)>>);

impl Taken {
    fn add(&mut self, path: PathBuf, role: &'static str) {
        self.0.entry(length(&path)).or_default().push((path, role));
    }

    /// With a `role`, the output is taken from now on.
    fn claim(&mut self, path: PathBuf, role: Option<&'static str>) -> anyhow::Result<Output> {
        let alike = self.0.get(&length(&path)).into_iter().flatten();
        let output =
            Output::new(&path, &Vec::from_iter(alike.map(|(path, role)| (&**path, *role))))?;
        role.inspect(|role| self.add(path, role));
        Ok(output)
    }
}

fn length(path: &Path) -> Option<u64> {
    path.metadata().ok().map(|file| file.len())
}
