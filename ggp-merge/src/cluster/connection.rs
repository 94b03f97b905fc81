//! Connects to the server that has a cluster's keys, which on Redis Cluster is one of several.

use std::format;
use std::string::{String, ToString};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::vec::Vec;

use redis::{Client, Connection, ConnectionAddr, ErrorKind, RedisError, RedisResult, cmd};

use super::Cluster;

/// A server that takes longer than this to connect, read or write counts as down.
const TIMEOUT: Duration = Duration::from_secs(1);

/// The most times that one attempt is sent on.
const MAX_REDIRECTS: usize = 4;

/// The nodes of a Redis Cluster as `HOST:PORT`, to ask in turn when the URL's own is down.
#[derive(Default)]
pub(super) struct KnownNodes(Mutex<Vec<String>>);

/// A connection to the server that has the keys.
pub(super) struct Located {
    pub(super) connection: Connection,
    /// What the keys begin with.
    pub(super) prefix: String,
    /// That server, unless it is the URL's.
    pub(super) node: Option<String>,
}

impl Cluster {
    pub(super) fn locate(&self) -> RedisResult<Located> {
        let known = || self.nodes.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut node, mut prefix) = (None, format!("ggp-merge:{}", self.namespace));
        let mut connection = self.connect(None).or_else(|error| {
            let mut nodes = known();
            let Some(next) = nodes.pop() else { return Err(error) };
            nodes.insert(0, next.clone());
            drop(nodes);
            self.connect(Some(node.insert(next)))
        })?;
        let tagged = format!("ggp-merge:{{{}}}", self.namespace);
        for _ in 0..MAX_REDIRECTS {
            // Only Redis Cluster refuses this. Other servers get no hash tag, since earlier releases use none.
            let keys = ["open", "workers", "clock"].map(|name| format!("{prefix}:{name}"));
            match cmd("EXISTS").arg(&keys).exec(&mut connection) {
                Ok(()) => {
                    // It is only a help, so a user needs no permission for it.
                    if prefix == tagged
                        && let Ok(list) =
                            cmd("CLUSTER").arg("NODES").query::<String>(&mut connection)
                    {
                        let address = |line: &str| Some(line.split([' ', '@']).nth(1)?.into());
                        *known() = list.lines().filter_map(address).collect();
                    }
                    return Ok(Located { connection, prefix, node });
                }
                Err(error) if error.code() == Some("CROSSSLOT") => prefix.clone_from(&tagged),
                Err(error) => {
                    let moved = error.redirect_node().filter(|_| error.code() == Some("MOVED"));
                    let Some((address, _)) = moved else { return Err(error) };
                    connection = self.connect(Some(node.insert(address.into())))?;
                }
            }
        }
        Err((ErrorKind::Client, "its nodes do not agree which of them has the keys").into())
    }

    /// Connects to `node`, or else to the URL's server.
    pub(super) fn connect(&self, node: Option<&str>) -> RedisResult<Connection> {
        let mut address = self.info.addr().clone();
        if let ConnectionAddr::Tcp(host, port) | ConnectionAddr::TcpTls { host, port, .. } =
            &mut address
            && let Some((other_host, other_port)) = node.and_then(|node| node.rsplit_once(':'))
        {
            // A node that knows no address of its own leaves the host out.
            if !other_host.is_empty() {
                *host = other_host.into();
            }
            *port = other_port.parse().unwrap_or(*port);
        }
        // rustls panics if a program links two providers and has chosen neither.
        #[allow(deprecated, reason = "the provider with post-quantum keys is far slower to build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = Client::open(self.info.clone().set_addr(address))?;
        let connection = client
            .get_connection_with_timeout(TIMEOUT)
            .map_err(|error| self.hide_password(error))?;
        connection.set_read_timeout(Some(TIMEOUT))?;
        connection.set_write_timeout(Some(TIMEOUT))?;
        Ok(connection)
    }

    /// A server may quote all or part of a command that it refuses, and only the first has the password.
    fn hide_password(&self, error: RedisError) -> RedisError {
        // The refusal of a database has no kind of its own.
        let is_about_database =
            error.to_string().starts_with("Redis server refused to switch database");
        if self.password().is_none() || error.is_io_error() || is_about_database {
            return error;
        }
        (ErrorKind::AuthenticationFailed, "", error.code().unwrap_or(error.category()).into())
            .into()
    }
}
