//! Where a cluster is, and how to speak of it without ever showing its password.

use std::collections::BTreeMap;
use std::string::{String, ToString};
use std::sync::Arc;
use std::{fmt, format, fs};

use redis::io::tcp::TcpSettings;
use redis::{
    Client, ClientTlsConfig, ConnectionAddr, ConnectionInfo, ErrorKind, IntoConnectionInfo,
    ProtocolVersion, RedisError, TlsCertificates,
};

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

use super::connection::KnownNodes;
use crate::Warning;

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
    pub(super) info: ConnectionInfo,
    /// `GAME:GROUP`, which all its keys have.
    pub(super) namespace: String,
    pub(super) nodes: Arc<KnownNodes>,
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
    #[error("the options in a cluster's URL are group=NAME, cert=FILE, key=FILE and ca=FILE")]
    Option,
    /// It has a certificate without TLS, or a key without a certificate.
    #[error("in a cluster's URL, cert= and ca= need rediss://, and key= needs cert=")]
    Tls,
    // Programs may cast this type to a number, so no variant has a field.
    /// The certificate's file cannot be read.
    #[error("the file of cert= in a cluster's URL is missing, or may not be read")]
    CertFile,
    /// The key's file cannot be read.
    #[error("the file of key= in a cluster's URL is missing, or may not be read")]
    KeyFile,
    /// The authority's file cannot be read.
    #[error("the file of ca= in a cluster's URL is missing, or may not be read")]
    CaFile,
    /// A file has no certificate, or no key.
    #[error(
        "the files in a cluster's URL must be PEM: certificates in cert= and ca=, and an unencrypted key in key="
    )]
    Pem,
}

impl Cluster {
    /// The variable that [`Self::with_password_from_env`] reads.
    pub const PASSWORD_VARIABLE: &str = "REDIS_PASSWORD";

    /// Reads the URL, and does not connect. `game` names the form of positions and keys, so that
    /// programs which differ in those never meet. A `group` in the URL divides a game's users further.
    ///
    /// With `rediss://`, the options `cert` and `key` name the PEM files of a client's certificate, and `ca` that
    /// of the authority to trust. They are read here.
    pub fn new(url: &str, game: &str) -> Result<Self, ClusterError> {
        let (_, rest) = url.split_once("://").ok_or(ClusterError::Url)?;
        if rest.find(['/', '?', '#']).is_some_and(|end| end > 0 && rest[end..].contains('@')) {
            return Err(ClusterError::Unescaped);
        }
        let url = redis::parse_redis_url(url).ok_or(ClusterError::Url)?;
        let options = BTreeMap::<String, String>::from_iter(url.query_pairs().into_owned());
        let is_known = |name: &String| ["group", "cert", "key", "ca"].contains(&name.as_str());
        if url.fragment().is_some() || !options.keys().all(is_known) {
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
        let namespace = format!("{game}:{}", options.get("group").map_or("", String::as_str));
        Ok(Self { info: with_certificates(info, &options)?, namespace, nodes: Arc::default() })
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

    pub(super) fn password(&self) -> Option<&str> {
        self.info.redis_settings().password().filter(|password| !password.is_empty())
    }

    /// The warning for `error`, or with `None` for a server that did not answer.
    pub(super) fn warning(&self, error: Option<&RedisError>) -> Warning {
        let cause = match error.filter(|error| !error.is_timeout()) {
            None => "it did not answer in time".into(),
            Some(error) if error.kind() == ErrorKind::AuthenticationFailed => {
                format!("it answered {}", error.detail().unwrap_or(error.category()))
            }
            // A refused transaction has an error for each command, and one for itself. The first is the cause.
            Some(error) => match error.clone().into_server_errors().as_deref() {
                Some([(_, first), ..]) => {
                    format!("it answered {} {}", first.code(), first.details().unwrap_or(""))
                }
                _ => error.to_string(),
            },
        };
        Warning::Server { address: self.to_string(), cause: cause.replace(char::is_control, " ") }
    }
}

/// Without `key`, the key is in the certificate's file.
fn with_certificates(
    info: ConnectionInfo,
    options: &BTreeMap<String, String>,
) -> Result<ConnectionInfo, ClusterError> {
    let read = |name, error| options.get(name).map(|path| fs::read(path).map_err(|_| error));
    let (cert, key, ca) = (
        read("cert", ClusterError::CertFile),
        read("key", ClusterError::KeyFile),
        read("ca", ClusterError::CaFile),
    );
    match (info.addr(), &cert, &key, &ca) {
        (_, None, None, None) => return Ok(info),
        (ConnectionAddr::TcpTls { .. }, Some(_), ..)
        | (ConnectionAddr::TcpTls { .. }, _, None, _) => {}
        _ => return Err(ClusterError::Tls),
    }
    let (cert, key, root_cert) = (cert.transpose()?, key.transpose()?, ca.transpose()?);
    // The library takes a file without certificates for an empty list.
    if [&cert, &root_cert]
        .into_iter()
        .flatten()
        .any(|pem| CertificateDer::from_pem_slice(pem).is_err())
    {
        return Err(ClusterError::Pem);
    }
    let client_tls = cert.map(|cert| ClientTlsConfig {
        client_key: key.unwrap_or_else(|| cert.clone()),
        client_cert: cert,
    });
    let client = Client::build_with_tls(info, TlsCertificates { client_tls, root_cert });
    Ok(client.map_err(|_| ClusterError::Pem)?.get_connection_info().clone())
}

impl fmt::Display for Cluster {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.info.addr().fmt(formatter)
    }
}

impl fmt::Debug for Cluster {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Cluster({self}, {:?})", self.namespace)
    }
}
