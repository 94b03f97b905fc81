//! One HTTP request and its reply.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use gdl::kif::MAX_BYTES;
use tokio::sync::SemaphorePermit;
use tokio::time::timeout;

use super::{Connection, Server};

const METHODS: &str = "GET, POST, OPTIONS";

/// A body up to this size does not count against the shared limit, so large requests cannot block a
/// move.
const SMALL_BYTES: usize = 256 << 10;

/// A whole body may take this many times the idle timeout.
const BODY_TIMEOUT_FACTOR: u32 = 6;

pub(super) type Failure = (StatusCode, String);

pub(super) async fn respond(
    State(connection): State<Arc<Connection>>,
    request: Request,
) -> Response {
    connection.has_head.store(true, Relaxed);
    let server = &connection.server;
    let origin = allowed_origin(server, request.headers());
    let answer = match &origin {
        Ok(_) => answer(&connection, request).await,
        Err(failure) => Err(failure.clone()),
    };
    let mut response = match answer {
        Ok(Ok(reply)) => ([(header::CONTENT_TYPE, "text/acl")], reply).into_response(),
        Ok(Err(refusal)) => (StatusCode::BAD_REQUEST, refusal.to_string()).into_response(),
        Err(failure) => {
            server.host.log(&format!("refused a request: {}", failure.1));
            failure.into_response()
        }
    };
    let headers = response.headers_mut();
    let mut set = |name, value| headers.insert(name, HeaderValue::from_static(value));
    set(header::ALLOW, METHODS);
    set(header::CACHE_CONTROL, "no-store");
    set(header::X_CONTENT_TYPE_OPTIONS, "nosniff");
    if let Ok(Some(origin)) = origin {
        set(header::VARY, "Origin");
        set(header::ACCESS_CONTROL_ALLOW_METHODS, METHODS);
        set(header::ACCESS_CONTROL_ALLOW_HEADERS, "Content-Type, Sender, Receiver");
        set(header::ACCESS_CONTROL_MAX_AGE, "86400");
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    }
    response
}

/// The request's origin, or a refusal if it is not allowed.
///
/// A web page can send a simple GET or POST without a preflight, so withholding the CORS headers is
/// not enough. A page that only loads an image sends no `Origin`, but its browser sends
/// `Sec-Fetch-Site`.
fn allowed_origin(server: &Server, headers: &HeaderMap) -> Result<Option<HeaderValue>, Failure> {
    let is_named = |origin: &HeaderValue| {
        server.origins.iter().any(|named| named.as_bytes().eq_ignore_ascii_case(origin.as_bytes()))
    };
    let reason = match headers.get(header::ORIGIN) {
        Some(origin) if is_named(origin) => return Ok(Some(origin.clone())),
        Some(origin) => format!("the origin {:.200} is not allowed", format!("{origin:?}")),
        None if headers.get("sec-fetch-site").is_none_or(|site| site == "none") => return Ok(None),
        None => "a page must name its origin".into(),
    };
    Err((StatusCode::FORBIDDEN, reason))
}

async fn answer(
    connection: &Connection,
    request: Request,
) -> Result<Result<String, crate::Refusal>, Failure> {
    let (received, server) = (Instant::now(), &connection.server);
    let (message, _permit) = match *request.method() {
        Method::OPTIONS => return Ok(Ok(String::new())),
        Method::GET => (message_in(request.uri()), None),
        Method::POST => timeout(
            server.idle_timeout.saturating_mul(BODY_TIMEOUT_FACTOR),
            read(server, request.into_body()),
        )
        .await
        .map_err(|_| stalled())??,
        _ => return Err((StatusCode::METHOD_NOT_ALLOWED, format!("the methods are {METHODS}"))),
    };
    connection.is_received.store(true, Relaxed);
    let server = server.clone();
    let answer = move || server.host.answer(&String::from_utf8_lossy(&message), received);
    let answer = tokio::task::spawn_blocking(answer).await;
    answer.map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))
}

/// All that follows the first slash, decoded as a form's field is.
fn message_in(uri: &Uri) -> Vec<u8> {
    let target = uri.path_and_query().map_or("", |target| target.as_str());
    let encoded = target.trim_start_matches(['/', '?']).replace('+', " ");
    percent_encoding::percent_decode_str(&encoded).collect()
}

pub(super) fn stalled() -> Failure {
    (StatusCode::REQUEST_TIMEOUT, "the request took too long to arrive".into())
}

/// Reads the body. A large one comes with its permit from the shared limit.
async fn read(
    server: &Server,
    mut body: Body,
) -> Result<(Vec<u8>, Option<SemaphorePermit<'_>>), Failure> {
    let (mut bytes, mut permit) = (Vec::new(), None::<SemaphorePermit<'_>>);
    loop {
        if body.size_hint().lower().saturating_add(bytes.len() as u64) > MAX_BYTES as u64 {
            let reason = format!("the request is over the limit of {} MiB", MAX_BYTES >> 20);
            return Err((StatusCode::PAYLOAD_TOO_LARGE, reason));
        }
        let frame = poll_fn(|context| Pin::new(&mut body).poll_frame(context));
        let Some(frame) = timeout(server.idle_timeout, frame).await.map_err(|_| stalled())? else {
            return Ok((bytes, permit));
        };
        let broken =
            |_| (StatusCode::BAD_REQUEST, "the body is cut short or badly framed".to_owned());
        let data = frame.map_err(broken)?.into_data().unwrap_or_default();
        bytes.extend_from_slice(&data);
        if bytes.len() > SMALL_BYTES {
            let full =
                |_| (StatusCode::SERVICE_UNAVAILABLE, "too many large requests at once".to_owned());
            let more = server.body_permits.try_acquire_many(data.len() as u32).map_err(full)?;
            match &mut permit {
                Some(permit) => permit.merge(more),
                None => permit = Some(more),
            }
        }
    }
}
