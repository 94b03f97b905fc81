//! HTTP as managers, browsers and broken clients speak it.

use std::io::Write;
use std::net::{Shutdown, TcpListener};
use std::thread;
use std::time::Duration;

use gdl::kif::MAX_BYTES;
use ggp_player::{Host, Server};

use crate::{AGES, Reply, manage, post, request, send, settings, sheet};

const PAGE: &str = "http://localhost:8000";
const AVAILABLE: &str = "((name alice) (status available))";

/// Returns its address.
fn server(patience: Duration) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let server =
        Server::new(Host::new("alice", &settings(500, 1))).with_origins([format!("{PAGE}/")]);
    thread::spawn(move || server.with_patience(patience).serve(listener));
    address
}

#[test]
fn requests_come_in_many_forms() {
    let address = server(AGES);
    for (request, body) in [
        (&*request("( INFO )"), AVAILABLE),
        ("POST /x HTTP/1.1\r\nHost: a\r\nReceiver: \r\ncontent-length: 6\r\n\r\n(info)", AVAILABLE),
        (
            "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n(I\r\n4\r\nNFO)\r\n0\r\n\r\n",
            AVAILABLE,
        ),
        ("POST / HTTP/1.0\nContent-Length: 6\n\n(INFO)\n", AVAILABLE),
        ("GET /%28+INFO%20%29 HTTP/1.0\r\n\r\n\r\n", AVAILABLE),
        ("GET /?(INFO) HTTP/1.1\r\n\r\n", AVAILABLE),
        (&request(""), "available"),
        ("GET / HTTP/1.1\r\n\r\n", "available"),
    ] {
        let stream = send(&address, request);
        stream.shutdown(Shutdown::Write).unwrap();
        let reply = Reply::read(stream);
        assert_eq!((reply.status, &*reply.body), (200, body), "{request}");
        assert!(
            reply.head.contains("content-type: text/acl\r\n")
                && !reply.head.contains("access-control")
        );
    }
}

#[test]
fn only_named_origins_are_served() {
    let (address, rules) = (server(AGES), sheet("hex"));
    let from = |header: &str, request: &str| {
        Reply::read(send(&address, request.replacen("\r\n", &format!("\r\n{header}\r\n"), 1)))
    };
    for request in ["OPTIONS / HTTP/1.1\r\n\r\n", &request("(INFO)"), &request("(")] {
        let reply = from(&format!("Origin: {PAGE}"), request);
        assert_eq!(reply.status, if request.ends_with('(') { 400 } else { 200 });
        assert!(reply.head.contains(&format!("access-control-allow-origin: {PAGE}\r\n")));
        assert!(reply.head.contains("access-control-allow-headers: content-type"));
    }
    for header in ["Origin: http://localhost:8001", "Origin: null", "Sec-Fetch-Site: cross-site"] {
        let reply = from(header, &request(&format!("(START m black ({rules}) 600 600)")));
        assert!(reply.status == 403 && !reply.head.contains("access-control"), "{reply:?}");
    }
    assert_eq!(post(&address, "(INFO)").body, AVAILABLE);
}

#[test]
fn bad_clients_are_refused_and_the_match_goes_on() {
    let (address, mut turn) = (server(AGES), 0);
    let oversized = " ".repeat(MAX_BYTES + 1);
    let chunked = format!(
        "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n{:x}\r\n{oversized}\r\n0\r\n\r\n",
        oversized.len()
    );
    let refused = [
        (request("(PLAY m"), 400, "never closed"),
        ("POST / HTTP/1.0\r\nContent-Length: 99999999999\r\n\r\n".into(), 413, "16 MiB"),
        (chunked, 413, "16 MiB"),
        ("POST / HTTP/1.0\r\nContent-Length: 99\r\n\r\n(ABORT m)".into(), 400, "cut short"),
        (format!("GET /{} HTTP/1.0\r\n\r\n", "x".repeat(70_000)), 431, "64 KiB"),
        ("DELETE / HTTP/1.1\r\n\r\n".into(), 405, "POST"),
        ("(ABORT m)\r\n\r\n".into(), 400, "HTTP"),
        ("POST / HTTP/1.0\r\nContent-Length: many\r\n\r\n".into(), 400, "content-length"),
    ];
    let stalled = send(&address, "POST / HTTP/1.0\r\nContent-Le");
    let goal = manage(&sheet("tic-tac-toe"), "600 600", 9, |message| {
        turn += 1;
        for (request, status, words) in refused.iter().filter(|_| turn == 3) {
            let stream = send(&address, request);
            stream.shutdown(Shutdown::Write).unwrap();
            let reply = Reply::read(stream);
            assert!(reply.status == *status && reply.body.contains(words), "{reply:?}");
        }
        post(&address, message).body
    });
    assert!(goal.is_some());
    drop(stalled);
}

/// Other systems may not allow a process the files for both ends.
#[cfg(target_os = "linux")]
#[test]
fn a_crowd_that_stalls_keeps_nobody_out() {
    let address = server(10 * AGES);
    let mut crowd = Vec::from_iter((0..220).map(|_| send(&address, "")));
    assert_eq!(post(&address, "(INFO)").body, AVAILABLE);
    crowd[0].set_read_timeout(Some(AGES)).unwrap();
    assert_eq!(std::io::Read::read(&mut crowd[0], &mut [0]).unwrap(), 0);
}

#[test]
fn a_request_may_be_as_long_as_the_limit() {
    let message = "(INFO);".to_owned() + &"x".repeat(MAX_BYTES - 7);
    assert_eq!(post(&server(AGES), &message).body, AVAILABLE);
}

#[test]
fn a_client_that_stalls_is_told_so() {
    let address = server(Duration::from_millis(100));
    let beginnings =
        ["", "POST / HTTP/1.1\r\nHost", "POST / HTTP/1.0\r\nContent-Length: 9\r\n\r\n(IN"];
    let mut drip = send(&address, "POST / HTTP/1.0\r\nContent-Length: 9999\r\n\r\n");
    let mut streams = Vec::from(beginnings.map(|beginning| send(&address, beginning)));
    streams.push(drip.try_clone().unwrap());
    thread::spawn(move || {
        while drip.write_all(b" ").is_ok() {
            thread::sleep(Duration::from_millis(20));
        }
    });
    for reply in streams.into_iter().map(Reply::read) {
        assert_eq!((reply.status, &*reply.body), (408, "the request took too long to arrive"));
    }
}
