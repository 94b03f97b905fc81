//! A board on the command line.

use clap::Args;
use game2048::WideBoard;

#[derive(Args)]
pub(crate) struct BoardArgument {
    /// 16 hex ranks, or 16 tiles with 0, ., - or _ for an empty cell [default: read from stdin]
    #[arg(allow_hyphen_values = true)]
    board: Option<String>,
    /// The other cells, when the board is not in quotes
    #[arg(hide = true)]
    cells: Vec<String>,
}

impl BoardArgument {
    /// `None` means that boards come from stdin.
    pub(crate) fn board(&self) -> anyhow::Result<Option<WideBoard>> {
        // A board may begin with `-`, so a mistyped option lands here.
        let is_option = |word: &str| {
            word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic))
        };
        match self.board.as_deref() {
            None => Ok(None),
            Some("-") if self.cells.is_empty() => Ok(None),
            Some(word) if is_option(word) => {
                anyhow::bail!("there is no option {word:?}; try --help")
            }
            Some(first) => {
                let text = self.cells.iter().fold(first.to_owned(), |text, cell| text + " " + cell);
                Ok(Some(text.parse()?))
            }
        }
    }
}
