//! One connection, from its first byte to its close.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll};
use std::time::Duration;

use axum::handler::Handler;
use axum::http::StatusCode;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::net::tcp::WriteHalf;
use tokio::time::timeout;

use super::Server;
use super::exchange::{Failure, respond, stalled};

/// How long the rest of a refused request is read and thrown away. Closing a socket with unread bytes
/// resets it, and the client may then never see the reason.
const LINGER: Duration = Duration::from_secs(2);

pub(super) struct Connection {
    pub(super) server: Arc<Server>,
    /// Whether its request line and headers have been parsed.
    pub(super) has_head: AtomicBool,
    /// Whether its whole request has arrived, and is being answered.
    pub(super) is_received: AtomicBool,
}

impl Connection {
    pub(super) fn new(server: Arc<Server>) -> Self {
        Self { server, has_head: false.into(), is_received: false.into() }
    }
}

pub(super) async fn handle_connection(mut stream: TcpStream, connection: Arc<Connection>) {
    let _ = stream.set_nodelay(true);
    let (reader, writer) = stream.split();
    let both = tokio::io::join(reader, Replies { writer, has_head: &connection.has_head });
    let outcome = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(connection.server.idle_timeout)
        .keep_alive(false)
        .half_close(true)
        .title_case_headers(true)
        .serve_connection(
            TokioIo::new(both),
            TowerToHyperService::new(respond.with_state(connection.clone())),
        )
        .await;
    connection.is_received.store(false, Relaxed);
    let close = async {
        if let (Err(error), false) = (outcome, connection.has_head.load(Relaxed)) {
            let (status, reason) = failure(&error);
            connection.server.host.log(&format!("refused a request: {reason}"));
            let headers = format!("Content-Type: text/plain\r\nContent-Length: {}", reason.len());
            stream
                .write_all(format!("HTTP/1.0 {status}\r\n{headers}\r\n\r\n{reason}").as_bytes())
                .await?;
        }
        stream.shutdown().await?;
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
    };
    let _ = timeout(LINGER, close).await;
}

fn failure(error: &hyper::Error) -> Failure {
    if error.is_timeout() {
        stalled()
    } else if error.is_parse_too_large() {
        let reason = "the headers are too large, or the URL is over the limit of 64 KiB";
        (StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, reason.into())
    } else {
        (StatusCode::BAD_REQUEST, format!("the request is not sound HTTP/1: {error}"))
    }
}

/// A writer that passes on only the handler's replies. Hyper's own reply to a bad request head
/// gives no reason, so it is discarded.
struct Replies<'a> {
    writer: WriteHalf<'a>,
    has_head: &'a AtomicBool,
}

impl AsyncWrite for Replies<'_> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        match self.has_head.load(Relaxed) {
            true => Pin::new(&mut self.writer).poll_write(context, bytes),
            false => Poll::Ready(Ok(bytes.len())),
        }
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.writer).poll_flush(context)
    }

    /// Does nothing: `handle_connection` shuts the socket down after its last write.
    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
