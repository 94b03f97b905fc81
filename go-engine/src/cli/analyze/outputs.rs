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
        let role = if files.len() == 1 { "the record itself" } else { "one of the records" };
        let inputs = files
            .iter()
            .map(|file| if file.as_os_str() == "-" { "/dev/stdin".into() } else { file.clone() });
        let mut taken = Vec::from_iter(inputs.map(|file| (file, role)));
        let mut claim = |path: Option<PathBuf>, role| {
            let Some(path) = path else { return Ok(None) };
            // Only a file that is there can be a record, so thousands of records cost little.
            let first = if path.exists() { 0 } else { files.len() };
            let output = Output::new(
                &path,
                &Vec::from_iter(taken[first..].iter().map(|(path, role)| (&**path, *role))),
            )?;
            if files.len() == 1 || role == "also the file for --html" {
                taken.push((path, role));
            }
            anyhow::Ok(Some(output))
        };
        let (page, mut stems, mut each) =
            (claim(html.clone(), "also the file for --html")?, BTreeMap::new(), Vec::new());
        for record in records {
            let stem = record.file_stem().unwrap_or_default();
            let place = |given: &Option<PathBuf>, option, extension| match given {
                Some(folder) if files.len() > 1 => {
                    ensure!(
                        folder.is_dir(),
                        "with several records, {option} names a folder, and {folder:?} is none"
                    );
                    Ok(Some(folder.join(stem).with_added_extension(extension)))
                }
                given => Ok(given.clone()),
            };
            // On some file systems, names that differ in case are one file.
            if let Some(other) = stems
                .insert(stem.to_string_lossy().to_lowercase(), record)
                .filter(|_| svg.is_some() || annotate.is_some())
            {
                bail!("{other:?} and {record:?} would be written to the same file");
            }
            let svg = claim(place(svg, "--svg", "svg")?, "also the file for --svg")?;
            each.push(RecordOutputs {
                svg,
                copy: claim(place(annotate, "--annotate", "sgf")?, "also the file for --annotate")?,
            });
        }
        Ok(Self { page, each })
    }
}
