//! Another engine's command line, and the process that it starts.

use std::path::Path;
use std::str::FromStr;

use anyhow::anyhow;
use go_engine::gtp::Client;

use crate::interrupt::Watch;

/// An engine that ends with this program.
pub(crate) struct Started {
    pub(crate) client: Client,
    _watch: Watch,
}

/// A program and its arguments.
#[derive(Clone)]
pub(crate) struct CommandLine {
    program: String,
    arguments: Vec<String>,
}

impl CommandLine {
    pub(crate) fn start(&self, role: &str) -> anyhow::Result<Started> {
        let client = Client::start(&self.program, &self.arguments);
        let client = client.map_err(|error| anyhow!("the {role} {error}{}", self.hint()))?;
        Ok(Started { _watch: Watch::new(client.process_id())?, client })
    }

    /// The program without its folder, and without its arguments, which may hold a password.
    pub(crate) fn name(&self) -> std::borrow::Cow<'_, str> {
        Path::new(&self.program).file_name().unwrap_or_default().to_string_lossy()
    }

    /// Debian installs Go engines outside the usual `PATH`.
    fn hint(&self) -> String {
        let debian = Path::new("/usr/games").join(&self.program);
        if debian != Path::new(&self.program) && debian.exists() {
            format!("; try {}", debian.display())
        } else {
            String::new()
        }
    }
}

impl FromStr for CommandLine {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // On Windows a backslash separates folders, and escapes nothing.
        let text = if cfg!(windows) { text.replace('\\', "/") } else { text.to_owned() };
        let mut words = shlex::split(&text).ok_or("a quotation is not closed")?.into_iter();
        Ok(Self {
            program: words.next().ok_or("the command is empty")?,
            arguments: words.collect(),
        })
    }
}
