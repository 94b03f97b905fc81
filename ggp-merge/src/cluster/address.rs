//! Where a cluster is, and how to connect without ever showing its password.

use std::string::{String, ToString};
use std::time::Duration;
use std::{fmt, format};

use redis::io::tcp::TcpSettings;
use redis::{
    Client, Connection, ConnectionInfo, IntoConnectionInfo, ProtocolVersion, RedisError,
    RedisResult,
};

use crate::Warning;

/// A server that takes longer than this to connect, read or write counts as down.
const TIMEOUT: Duration = Duration::from_secs(1);

/// A server's address, and the namespace of the coordinators and workers that use it together. It
/// prints without the password.
///
/// ```
/// let cluster = ggp_merge::Cluster::new("rediss://:secret@localhost/2?group=blitz", "chess")?;
/// assert_eq!(cluster.to_string(), "localhost:6379");
/// # Ok::<(), ggp_merge::ClusterError>(())
/// ```
#[derive(Clone)]
pub struct Cluster {
    info: ConnectionInfo,
    /// What all its keys begin with.
    pub(super) prefix: String,
}

/// What is wrong with a cluster's URL. It never quotes the URL, which may hold a password.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ClusterError {
    /// It does not parse.
    #[error(
        "a cluster's URL is redis://[[USER]:PASSWORD@]HOST[:PORT][/DB][?group=NAME], or rediss:// for TLS"
    )]
    Url,
    /// Part of a password would be taken for the host.
    #[error("in a cluster's URL, write a password's /, ? and # as %2F, %3F and %23")]
    Unescaped,
    /// It has an option that means nothing here.
    #[error("the only option in a cluster's URL is ?group=NAME")]
    Option,
}

impl Cluster {
    /// The variable that [`Self::with_password_from_env`] reads.
    pub const PASSWORD_VARIABLE: &str = "REDIS_PASSWORD";

    /// Reads the URL, and does not connect. `game` names the form of positions and keys, so that
    /// programs which differ in those never meet. A `group` in the URL divides a game's users further.
    pub fn new(url: &str, game: &str) -> Result<Self, ClusterError> {
        let (_, rest) = url.split_once("://").ok_or(ClusterError::Url)?;
        if rest.find(['/', '?', '#']).is_some_and(|end| end > 0 && rest[end..].contains('@')) {
            return Err(ClusterError::Unescaped);
        }
        let url = redis::parse_redis_url(url).ok_or(ClusterError::Url)?;
        let mut group = String::new();
        for (name, value) in url.query_pairs() {
            group = if name == "group" { value.into() } else { return Err(ClusterError::Option) };
        }
        if url.fragment().is_some() {
            return Err(ClusterError::Option);
        }
        let info = url.into_connection_info().map_err(|_| ClusterError::Url)?;
        let settings = info
            .redis_settings()
            .clone()
            .set_protocol(ProtocolVersion::RESP2)
            .set_skip_set_lib_name();
        let info = info
            .set_redis_settings(settings)
            .set_tcp_settings(TcpSettings::default().set_nodelay(true));
        Ok(Self { info, prefix: format!("ggp-merge:{game}:{group}") })
    }

    /// Sets the password, in place of any in the URL.
    #[must_use]
    pub fn with_password(self, password: &str) -> Self {
        let settings = self.info.redis_settings().clone().set_password(password);
        Self { info: self.info.set_redis_settings(settings), ..self }
    }

    /// If the URL had no password, takes any that [`Self::PASSWORD_VARIABLE`] holds. Other users of
    /// a machine can read a command line, but not an environment.
    #[must_use]
    pub fn with_password_from_env(self) -> Self {
        match std::env::var(Self::PASSWORD_VARIABLE) {
            Ok(password) if !password.is_empty() && self.password().is_none() => {
                self.with_password(&password)
            }
            _ => self,
        }
    }

    fn password(&self) -> Option<&str> {
        self.info.redis_settings().password().filter(|password| !password.is_empty())
    }

    pub(super) fn connect(&self) -> RedisResult<Connection> {
        // rustls panics if a program links two providers and has chosen neither.
        #[allow(deprecated, reason = "the provider with post-quantum keys is far slower to build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let connection = Client::open(self.info.clone())?.get_connection_with_timeout(TIMEOUT)?;
        connection.set_read_timeout(Some(TIMEOUT))?;
        connection.set_write_timeout(Some(TIMEOUT))?;
        Ok(connection)
    }

    /// The warning for `error`, or with `None` for a server that did not answer.
    pub(super) fn warning(&self, error: Option<&RedisError>) -> Warning {
        let cause = match error.filter(|error| !error.is_timeout()) {
            None => "it did not answer in time".into(),
            // A server may quote all or part of the command that it refuses.
            Some(error) if self.password().is_some() && !error.is_io_error() => {
                format!("it answered {}", error.code().unwrap_or(error.category()))
            }
            Some(error) => error.to_string(),
        };
        Warning::Server { address: self.to_string(), cause: cause.replace(char::is_control, " ") }
    }
}

impl fmt::Display for Cluster {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.info.addr().fmt(formatter)
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Cluster({self}, {:?})", self.prefix)
    }
}
