//! A task's position, as text that any worker can read: the role, the facts, and the rules.
//!
//! ```text
//! ggp-player 1          the format's version
//! 0                     the role's index
//! (turn cross)          a line for each fact
//!                       an empty line
//! (role cross)(role...  the rule sheet
//! ```
//!
//! The rules go with every task, so a worker that joins late, or a server that has restarted, needs
//! nothing from before. A game in Rust has no rule sheet, and its moves so far in place of facts.

use ggp_merge::SearchError;

const VERSION: &str = "ggp-player 1";

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Position<'a> {
    pub(crate) role: usize,
    pub(crate) facts: Vec<String>,
    pub(crate) rules: &'a str,
}

impl<'a> Position<'a> {
    pub(crate) fn write(&self) -> String {
        let facts = String::from_iter(self.facts.iter().flat_map(|fact| [fact, "\n"]));
        format!("{VERSION}\n{}\n{facts}\n{}", self.role, self.rules)
    }

    pub(crate) fn read(bytes: &'a [u8]) -> Result<Self, SearchError> {
        let read = || {
            let (head, rules) = str::from_utf8(bytes).ok()?.split_once("\n\n")?;
            let mut lines = head.lines();
            let role = lines.next().filter(|&first| first == VERSION).and(lines.next())?;
            Some(Self { role: role.parse().ok()?, facts: lines.map(String::from).collect(), rules })
        };
        read().ok_or_else(|| format!("the position is not in the format `{VERSION}`").into())
    }
}
