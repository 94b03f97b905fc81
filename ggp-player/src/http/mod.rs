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
use connection::{Connection, converse};

/// With more, the oldest whose request has not arrived is closed. Some systems allow 256 open files.
const MOST_CONNECTIONS: usize = 200;

/// The wait after a failure to accept, which mostly means that there are no files to spare.
const PAUSE: Duration = Duration::from_millis(20);

/// A [`Host`] on HTTP. Each connection carries one request.
#[derive(Debug)]
pub struct Server {
    host: Host,
    origins: Vec<String>,
    patience: Duration,
    /// The bytes that large requests may hold together.
    room: Semaphore,
}

impl Server {
    /// One that refuses browsers, and clients that stall for ten seconds.
    pub fn new(host: Host) -> Self {
        let room = Semaphore::new(2 * gdl::kif::MAX_BYTES);
        Self { host, origins: Vec::new(), patience: Duration::from_secs(10), room }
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
        Self { patience, ..self }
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
                sleep(PAUSE).await;
                continue;
            };
            let connection = Arc::new(Connection::new(self.clone()));
            open.retain(|(task, _)| !task.is_finished());
            open.push_back((tokio::spawn(converse(stream, connection.clone())), connection));
            if open.len() > MOST_CONNECTIONS {
                let oldest = open.iter().position(|(_, one)| !one.is_heard.load(Relaxed));
                oldest.and_then(|place| open.remove(place)).inspect(|(task, _)| task.abort());
            }
            // A request that has arrived is read before a flood of later connections can push it out.
            tokio::task::yield_now().await;
        }
    }
}
