//! The rows behind the docs' tables, and the docs made from them.

use std::fs;
use std::path::Path;

use anyhow::Context;
use serde_json::Value;

use super::plan::PLAN;
use super::reports;

const ROWS: &str = "results.jsonl";
const PAGE: &str = "speed.md";
const END: &str = "<!-- end -->";

#[derive(Default)]
pub(super) struct Results(Vec<Value>);

impl Results {
    pub(super) fn read(docs: &Path) -> anyhow::Result<Self> {
        let read = || {
            anyhow::Ok(
                fs::read_to_string(docs.join(ROWS))?
                    .lines()
                    .map(serde_json::from_str)
                    .collect::<Result<_, _>>()?,
            )
        };
        read().map(Self).with_context(|| format!("cannot read {ROWS} in {docs:?}"))
    }

    pub(super) fn of(&self, experiment: &str) -> Vec<Value> {
        self.0.iter().filter(|row| row["experiment"] == experiment).cloned().collect()
    }

    pub(super) fn replace(&mut self, experiment: &str, rows: Vec<Value>) {
        self.0.retain(|row| row["experiment"] != experiment);
        self.0.extend(rows);
        self.0.sort_by_key(|row| PLAN.iter().position(|one| row["experiment"] == one.name));
    }

    pub(super) fn write(&self, docs: &Path) -> anyhow::Result<()> {
        let write = || {
            let page = self.page(&fs::read_to_string(docs.join(PAGE))?);
            for (name, text) in [
                (ROWS, String::from_iter(self.0.iter().map(|row| format!("{row}\n")))),
                (PAGE, page),
            ] {
                let draft = docs.join(format!("{name}.new"));
                fs::write(&draft, text)?;
                fs::rename(draft, docs.join(name))?;
            }
            anyhow::Ok(())
        };
        write().with_context(|| format!("cannot update {docs:?}"))
    }

    /// Regenerates each table that `page` marks.
    fn page(&self, page: &str) -> String {
        let mut page = spliced(page, "reports", &reports::table(self));
        for experiment in PLAN {
            let rows = self.of(experiment.name);
            for table in experiment.tables.iter().filter(|_| !rows.is_empty()) {
                page = spliced(&page, table.name, &table.render(&rows));
            }
        }
        page
    }
}

fn spliced(page: &str, name: &str, table: &str) -> String {
    let start = format!("<!-- table: {name} -->\n");
    let around =
        page.split_once(&start).and_then(|(before, rest)| Some((before, rest.split_once(END)?.1)));
    around.map_or(page.to_owned(), |(before, after)| format!("{before}{start}{table}{END}{after}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_table_of_the_docs_is_made_from_their_results() {
        let docs = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs"));
        let page = fs::read_to_string(docs.join(PAGE)).unwrap().replace("\r\n", "\n");
        let emptied = |part: &str| match part.rsplit_once(" -->\n") {
            Some((before, _)) if part.ends_with(END) => format!("{before} -->\n{END}"),
            _ => part.to_owned(),
        };
        let without_tables = String::from_iter(page.split_inclusive(END).map(emptied));
        assert_ne!(without_tables, page);
        assert_eq!(Results::read(docs).unwrap().page(&without_tables), page);
    }
}
