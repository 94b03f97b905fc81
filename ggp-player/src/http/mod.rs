//! The HTTP server, which accepts connections and keeps their number down.

mod connection;
mod exchange;

use std::collections::VecDeque;
use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio::time::sleep;

use crate::Host;
use connection::{Connection, handle_connection};

/// Above this, the oldest connection whose request has not arrived is closed. Some systems allow
/// only 256 open files.
const MAX_CONNECTIONS: usize = 200;

/// The wait after `accept` fails, which usually means that the process is out of file descriptors.
const ACCEPT_RETRY: Duration = Duration::from_millis(20);

/// A [`Host`] on HTTP. Each connection carries one request.
#[derive(Debug)]
pub struct Server {
    host: Host,
    origins: Vec<String>,
    idle_timeout: Duration,
    /// A permit for each byte that large requests may hold together.
    body_permits: Semaphore,
}

impl Server {
    /// A server that allows no browser origin, and drops clients that stall for ten seconds.
    pub fn new(host: Host) -> Self {
        let body_permits = Semaphore::new(2 * gdl::kif::MAX_BYTES);
        Self { host, origins: Vec::new(), idle_timeout: Duration::from_secs(10), body_permits }
    }

    /// Lets pages from these origins, such as `http://localhost:8000`, be the game manager.
    #[must_use]
    pub fn with_origins(self, origins: impl IntoIterator<Item = String>) -> Self {
        let origins = origins.into_iter().map(|origin| origin.trim_end_matches('/').to_owned());
        Self { origins: origins.collect(), ..self }
    }

    /// Sets how long a client may take over its headers, or be silent in its body.
    #[must_use]
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { idle_timeout: patience, ..self }
    }

    /// Serves for ever, on this thread and one more for each request in progress.
    pub fn serve(self, listener: std::net::TcpListener) -> io::Result<Infallible> {
        listener.set_nonblocking(true)?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(Arc::new(self).accept(listener))
    }

    async fn accept(self: Arc<Self>, listener: std::net::TcpListener) -> io::Result<Infallible> {
        let listener = TcpListener::from_std(listener)?;
        let mut open = VecDeque::<(JoinHandle<()>, Arc<Connection>)>::new();
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                sleep(ACCEPT_RETRY).await;
                continue;
            };
            let connection = Arc::new(Connection::new(self.clone()));
            open.retain(|(task, _)| !task.is_finished());
            open.push_back((
                tokio::spawn(handle_connection(stream, connection.clone())),
                connection,
            ));
            if open.len() > MAX_CONNECTIONS {
                let oldest = open.iter().position(|(_, one)| !one.is_received.load(Relaxed));
                oldest.and_then(|index| open.remove(index)).inspect(|(task, _)| task.abort());
            }
            // A request that has arrived is read before a flood of later connections can push it out.
            tokio::task::yield_now().await;
        }
    }
}
