//! The `check` command.

use clap::Args;
use serde_json::json;

use crate::options::Options;
use crate::sheet::Sheet;

#[derive(Args)]
pub(crate) struct Check {
    #[command(flatten)]
    sheet: Sheet,
}

impl Check {
    pub(crate) fn run(&self, options: &Options) -> anyhow::Result<()> {
        let rules = self.sheet.rules()?;
        let warnings = Vec::from_iter(rules.warnings().iter().map(ToString::to_string));
        let row = json!({ "valid": true, "roles": rules.roles(), "warnings": warnings });
        options.print(row, format_args!("valid; roles: {}", rules.roles().join(", ")))
    }
}
