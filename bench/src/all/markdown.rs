//! Writes rows as a table, and numbers as cells.

use serde_json::Value;

pub(super) type Cells = Vec<Vec<String>>;

pub(super) struct Table {
    /// The name in its `<!-- table: NAME -->` marker in the docs.
    pub(super) name: &'static str,
    /// How its figures came about: measured, counted or modelled.
    pub(super) basis: &'static str,
    /// The first line is the header.
    pub(super) cells: fn(&[Value]) -> Cells,
}

impl Table {
    /// The table and its line of provenance, from at least one row.
    pub(super) fn render(&self, rows: &[Value]) -> String {
        let [gpu, cpu, commit, experiment] = ["gpu", "cpu", "commit", "experiment"].map(|field| {
            let mut values = Vec::from_iter(rows.iter().map(|row| text(&row[field])));
            values.dedup();
            values.join(" and ")
        });
        let quick = if rows[0]["quick"] == true { " --quick" } else { "" };
        let gpu = if gpu.is_empty() { gpu } else { gpu + ", and " };
        format!(
            "{}\n*{}: {gpu}{cpu}, at {commit}.* `--only {experiment}{quick}`\n",
            grid(&(self.cells)(rows)),
            self.basis
        )
    }
}

/// Writes a Markdown table, with its columns of numbers aligned to the right.
pub(super) fn grid(cells: &Cells) -> String {
    let columns = 0..cells[0].len();
    let line = |cell: &dyn Fn(usize) -> String| {
        format!("| {} |\n", Vec::from_iter(columns.clone().map(cell)).join(" | "))
    };
    let row = |row: &Vec<String>| {
        line(&|column| row.get(column).map_or(String::new(), |cell| cell.replace('|', "\\|")))
    };
    let is_number = |row: &Vec<String>, column| {
        row.get(column).is_some_and(|cell: &String| {
            cell.starts_with(|first: char| first.is_ascii_digit()) && cell.len() < 12
        })
    };
    let rule = line(&|column| {
        if column > 0 && cells[1..].iter().any(|row| is_number(row, column)) {
            "---:"
        } else {
            "---"
        }
        .to_owned()
    });
    row(&cells[0]) + &rule + &String::from_iter(cells[1..].iter().map(row))
}

/// The cells of a table: `header` split at its bars, and a line for each row. A skipped row gives
/// the reason after its name.
pub(super) fn lines<'a>(
    header: &str,
    rows: impl IntoIterator<Item = &'a Value>,
    cells: impl Fn(&Value) -> Vec<String>,
) -> Cells {
    let line = |row: &Value| {
        let mut line = cells(row);
        if let Some(why) = row["skipped"].as_str() {
            let named = line.iter().position(|cell| row["name"] == **cell).unwrap_or(0);
            line.truncate(named + 1);
            line.push(format!("skipped: {why}"));
        }
        line
    };
    [header.split(" | ").map(String::from).collect()]
        .into_iter()
        .chain(rows.into_iter().map(line))
        .collect()
}

pub(super) fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        _ => value.to_string(),
    }
}

/// A number to three significant digits.
pub(super) fn rough(value: &Value) -> String {
    let Some(number) = value.as_f64().filter(|&number| number != 0.0) else { return text(value) };
    match 2 - number.abs().log10().floor() as i32 {
        decimals @ 1.. => format!("{number:.*}", decimals as usize),
        decimals => {
            whole(&((number * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals)).into())
        }
    }
}

/// A whole number, with commas between thousands.
pub(super) fn whole(value: &Value) -> String {
    let Some(number) = value.as_f64() else { return text(value) };
    let (sign, digits) = (if number < -0.5 { "-" } else { "" }, format!("{:.0}", number.abs()));
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    format!("{sign}{}", Vec::from_iter(groups).join(","))
}

pub(super) fn percent(value: &Value) -> String {
    value.as_f64().map_or(String::new(), |share| format!("{:.1}%", 100.0 * share))
}

pub(super) fn range(ends: &Value, write: fn(&Value) -> String) -> String {
    if ends.is_null() {
        String::new()
    } else {
        format!("{} to {}", write(&ends[0]), write(&ends[1]))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn numbers_keep_three_digits() {
        let written =
            [json!(849_123.4), json!(0.0512), json!(6), json!(14.84), json!(0), json!(null)]
                .map(|value| rough(&value));
        assert_eq!(written, ["849,000", "0.0512", "6.00", "14.8", "0", ""]);
        assert_eq!([-0.051_234, -849_123.4].map(|it| rough(&json!(it))), ["-0.0512", "-849,000"]);
        let written = [3_553_000.2, -974.72, -0.2].map(|number| whole(&json!(number)));
        assert_eq!(written, ["3,553,000", "-975", "0"]);
    }

    #[test]
    fn a_skipped_row_says_why() {
        let rows =
            [json!({ "name": "a|b", "rate": 2 }), json!({ "name": "peer", "skipped": "no path" })];
        let table = grid(&lines("Name | Rate | More", &rows, |row| {
            vec![text(&row["name"]), rough(&row["rate"])]
        }));
        assert_eq!(
            table,
            "| Name | Rate | More |\n| --- | ---: | --- |\n| a\\|b | 2.00 |  |\n| peer | skipped: no path |  |\n"
        );
    }
}
