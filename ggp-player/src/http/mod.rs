//! The HTTP server: connections, and what is done with those that stall.

mod exchange;

use std::collections::VecDeque;
use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use axum::handler::Handler;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use crate::Host;
use exchange::{Client, STALLED};

/// With more, the oldest whose request has not arrived is closed. Some systems allow 256 open files.
const MOST_CONNECTIONS: usize = 200;

/// How long the rest of a refused request is read and thrown away. Closing a socket with unread bytes
/// resets it, and the client may then never see the reason.
const LINGER: Duration = Duration::from_secs(2);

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
        let mut open = VecDeque::<(JoinHandle<()>, Arc<AtomicBool>)>::new();
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                sleep(PAUSE).await;
                continue;
            };
            let client = Client { server: self.clone(), is_heard: Arc::default() };
            let is_heard = client.is_heard.clone();
            open.retain(|(task, _)| !task.is_finished());
            open.push_back((tokio::spawn(converse(stream, client)), is_heard));
            if open.len() > MOST_CONNECTIONS {
                let oldest = open.iter().position(|(_, is_heard)| !is_heard.load(Relaxed));
                oldest.and_then(|place| open.remove(place)).inspect(|(task, _)| task.abort());
            }
            // A request that has arrived is read before a flood of later connections can push it out.
            tokio::task::yield_now().await;
        }
    }
}

async fn converse(mut stream: TcpStream, client: Client) {
    let Client { server, is_heard } = client.clone();
    let _ = stream.set_nodelay(true);
    let service = TowerToHyperService::new(exchange::respond.with_state(client));
    let outcome = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(server.patience)
        .keep_alive(false)
        .half_close(true)
        .title_case_headers(true)
        .serve_connection(TokioIo::new(&mut stream), service)
        .await;
    is_heard.store(false, Relaxed);
    let farewell = async {
        // Hyper answers other faults in a request's head by itself.
        if outcome.is_err_and(|error| error.is_timeout()) {
            server.host.log(&format!("refused a request: {STALLED}"));
            let length = STALLED.len();
            let reply = format!(
                "HTTP/1.0 408 Request Timeout\r\nContent-Length: {length}\r\n\r\n{STALLED}"
            );
            stream.write_all(reply.as_bytes()).await?;
        }
        stream.shutdown().await?;
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
    };
    let _ = timeout(LINGER, farewell).await;
}
