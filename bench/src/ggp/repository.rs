//! The games of a checkout of ggp-org/ggp-repository.
//!
//! A game's folder has its first version, and `v1`, `v2` and so on have the files that changed.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::Value;

/// Each game's name and its newest rule sheet, by name.
pub(super) fn games(checkout: &Path) -> anyhow::Result<Vec<(String, PathBuf)>> {
    let folder = checkout.join("war/root/games");
    let mut games = Vec::new();
    for entry in fs::read_dir(&folder).with_context(|| format!("cannot read {folder:?}"))? {
        let game = entry?.path();
        let sheet =
            newest_sheet(&game).with_context(|| format!("cannot find the rules in {game:?}"))?;
        games.push((game.file_name().unwrap_or_default().to_string_lossy().into(), sheet));
    }
    games.sort();
    Ok(games)
}

fn newest_sheet(game: &Path) -> anyhow::Result<PathBuf> {
    let mut versions = vec![(0, game.to_owned())];
    for entry in fs::read_dir(game)? {
        let entry = entry?;
        let number =
            entry.file_name().to_str().and_then(|name| name.strip_prefix('v')?.parse::<u32>().ok());
        versions.extend(number.map(|number| (number, entry.path())));
    }
    versions.sort();
    let newest = |name: &str| {
        let mut paths = versions.iter().rev().map(|(_, folder)| folder.join(name));
        paths.find(|path| path.exists()).with_context(|| format!("it has no {name}"))
    };
    let metadata: Value = serde_json::from_slice(&fs::read(newest("METADATA")?)?)?;
    newest(metadata["rulesheet"].as_str().context("its METADATA names no rule sheet")?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_file_comes_from_the_newest_version_that_has_it() {
        let checkout = tempfile::tempdir().unwrap();
        let game = checkout.path().join("war/root/games/nim");
        for file in ["METADATA", "rules.kif", "v2/rules.kif", "v10/rules.kif", "v11/look.xsl"] {
            fs::create_dir_all(game.join(file).parent().unwrap()).unwrap();
            fs::write(game.join(file), r#"{"rulesheet": "rules.kif"}"#).unwrap();
        }
        assert_eq!(
            games(checkout.path()).unwrap(),
            [("nim".to_owned(), game.join("v10/rules.kif"))]
        );
    }
}
