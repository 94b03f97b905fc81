//! The `serve` command.

use std::net::TcpListener;
use std::time::Duration;

use anyhow::Context;
use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use ggp_player::{Host, Server};

use crate::options::Options;

#[derive(Args)]
pub(crate) struct Serve {
    /// 0 takes any that is free
    #[arg(long, default_value_t = 9147)]
    port: u16,
    /// The address to listen on. Whoever can reach it can use this machine's cores
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    bind: String,
    /// What INFO answers
    #[arg(long, default_value = "playout", value_parser = NonEmptyStringValueParser::new())]
    name: String,
    /// Let pages from this origin, such as http://localhost:8000, be the manager; repeat it for more
    #[arg(long, value_name = "ORIGIN", value_parser = origin)]
    allow_origin: Vec<String>,
    /// How long before a clock ends it answers, up to half of the clock [default: 0.5]
    #[arg(long, value_name = "S", value_parser = lag)]
    lag: Option<Duration>,
}

impl Serve {
    pub(crate) fn run(&self, options: &Options) -> anyhow::Result<()> {
        let mut settings = options.settings();
        settings.lag = self.lag.unwrap_or(settings.lag);
        let host = Host::new(&self.name, &settings).with_team(options.cluster.teams()?);
        let listener = TcpListener::bind((&*self.bind, self.port))
            .with_context(|| format!("cannot listen on port {} of {}", self.port, self.bind))?;
        crate::log(format_args!("listening on {}", listener.local_addr()?));
        let server = Server::new(host.with_log(|line| crate::log(line)));
        match server.with_origins(self.allow_origin.clone()).serve(listener)? {}
    }
}

fn lag(text: &str) -> Result<Duration, &'static str> {
    let lag = text.parse().ok().filter(|lag| (0.0..=3600.0).contains(lag));
    lag.map(Duration::from_secs_f64).ok_or("a lag is from 0 to 3600 seconds")
}

/// A page that is opened from a file has the origin `null`.
fn origin(text: &str) -> Result<String, &'static str> {
    let host = text.trim_end_matches('/').split_once("://").map(|(_, host)| host);
    let is_valid = text == "null" || host.is_some_and(|host| !host.contains(['/', '*']));
    is_valid.then(|| text.to_owned()).ok_or("an origin is SCHEME://HOST[:PORT], or null")
}
