//! A progress bar on stderr, which shows only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub(crate) fn bar(count: u64, things: &str) -> anyhow::Result<ProgressBar> {
    let style = ProgressStyle::with_template(&format!(
        "{{bar:30}} {{pos}}/{{len}} {things}, {{eta}} to go  {{msg}}"
    ))?;
    let bar = ProgressBar::new(count).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.tick();
    Ok(bar)
}
