//! Servers as people run them: with users, with TLS, read-only, full, and as a Redis Cluster.

use std::io::Read;
use std::process::Command;

use test_redis::{Process, Server, eventually, redis};

use super::{EVALUATORS, FAST, Leader, alone, worker};
use crate::command;

fn ask(server: &Server, words: &str) -> redis::Value {
    let mut command = redis::Cmd::new();
    command
        .arg(Vec::from_iter(words.split_whitespace()))
        .query(&mut server.connect().unwrap())
        .unwrap()
}

fn url_of(user: &str, server: &Server) -> String {
    server.url().replace("://", &format!("://{user}:sesame@"))
}

#[test]
#[ignore = "needs Redis"]
fn the_permissions_that_the_docs_list_are_enough_with_or_without_the_channel() {
    let (_turn, server) = (alone(), Server::start(&[]).unwrap());
    let docs = std::fs::read_to_string("../docs/cluster.md").unwrap();
    let rule = docs
        .lines()
        .find_map(|line| line.strip_prefix("ACL SETUSER playout on >PASSWORD"))
        .unwrap();
    ask(&server, &format!("ACL SETUSER least on >sesame {rule}"));
    ask(&server, &format!("ACL SETUSER rings on >sesame {rule} &ggp-merge:* +publish +subscribe"));
    let _workers = ["least", "rings"].map(|user| worker(&url_of(user, &server), ""));
    for (user, evaluator) in [("least", 0), ("least", 1), ("rings", 0)] {
        Leader::with(EVALUATORS[evaluator], &url_of(user, &server)).settle_at(3);
    }
}

#[test]
#[ignore = "needs Redis"]
fn a_refusal_is_named_once_in_a_line_with_or_without_a_password() {
    let _turn = alone();
    // The second server is only there for the first to copy.
    let primary = Server::start(&[]).unwrap();
    let replica = format!("REPLICAOF 127.0.0.1 {}", primary.port);
    for (order, cause) in [
        ("ACL SETUSER me -sadd", "NOPERM"),
        (&replica, "READONLY"),
        ("CONFIG SET maxmemory 1", "OOM"),
    ] {
        let server = Server::start(&[]).unwrap();
        ask(&server, "ACL SETUSER me on >sesame ~* +@all");
        ask(&server, order);
        for url in
            [url_of("me", &server)].into_iter().chain((cause != "NOPERM").then(|| server.url()))
        {
            let mut leader =
                Leader::start(command(&format!("{FAST} --seconds 0.05 --cluster"), &[&url]));
            leader.assert_one_warning(&[cause]);
            let line = &leader.warnings[0];
            assert!(
                line.matches(cause).count() == 1 && line.len() < 200 && !line.contains("sesame"),
                "{line}"
            );
        }
    }
}

#[test]
#[ignore = "needs Redis"]
fn a_missing_database_is_named_and_a_worker_says_once_what_it_may_not_do() {
    let (_turn, server) = (alone(), Server::start(&[]).unwrap());
    ask(&server, "ACL SETUSER me on >sesame ~* &* +@all -hscan");
    Leader::with("", &format!("{}/99", url_of("me", &server)))
        .assert_one_warning(&["out of range"]);

    let (mut worker, mut leader) = (worker(&url_of("me", &server), ""), Leader::on(&server));
    server.await_workers(super::PREFIX, 1);
    (0..4).for_each(|_| _ = leader.play());
    worker.kill();
    let log = std::io::read_to_string(worker.0.stderr.take().unwrap()).unwrap();
    assert_eq!(log.matches("NOPERM").count(), 1, "{log}");
}

#[test]
#[ignore = "needs Redis"]
fn any_node_of_a_redis_cluster_will_do_and_the_keys_may_move() {
    let (_turn, folder) = (alone(), tempfile::tempdir().unwrap());
    let nodes = [0, 1].map(|number| {
        let file = folder.path().join(format!("{number}.conf"));
        // The usual port for the nodes' own talk, 10,000 higher, may not exist.
        let bus = std::net::TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port()
            .to_string();
        let options = [
            "--cluster-enabled",
            "yes",
            "--cluster-port",
            &bus,
            "--cluster-config-file",
            file.to_str().unwrap(),
        ];
        (Server::start(&options).unwrap(), bus)
    });
    let [(first, _), (second, bus)] = &nodes;
    let text = |server, words| redis::from_redis_value::<String>(ask(server, words)).unwrap();
    ask(first, "CLUSTER ADDSLOTSRANGE 0 8191");
    ask(second, "CLUSTER ADDSLOTSRANGE 8192 16383");
    ask(first, &format!("CLUSTER MEET 127.0.0.1 {} {bus}", second.port));
    eventually(|| {
        [first, second]
            .iter()
            .all(|node| text(node, "CLUSTER INFO").contains("cluster_state:ok"))
            .then_some(())
    });

    let _workers = [first, second].map(|node| worker(&node.url(), ""));
    Leader::with(EVALUATORS[1], &first.url()).settle_at(3);
    let mut leader = Leader::on(second);
    leader.settle_at(3);

    let slot: u16 = redis::from_redis_value(ask(first, "CLUSTER KEYSLOT {go:}")).unwrap();
    let (old, new) = if slot < 8192 { (first, second) } else { (second, first) };
    ask(new, &format!("CLUSTER SETSLOT {slot} IMPORTING {}", text(old, "CLUSTER MYID")));
    ask(new, &format!("CLUSTER SETSLOT {slot} NODE {}", text(new, "CLUSTER MYID")));
    new.await_key("*:workers");
    leader.settle_at(3);
}

/// Makes a certificate that signs itself, and returns the paths of its key and of it.
fn certificate(name: &str) -> [String; 2] {
    let files = ["key", "certificate"]
        .map(|kind| format!("{}/{name}-{kind}.pem", env!("CARGO_TARGET_TMPDIR")));
    let request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 \
                   -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    let made = Command::new("openssl")
        .args(request.split_whitespace())
        .args(["-subj", &format!("/CN={name}"), "-keyout", &files[0], "-out", &files[1]])
        .output();
    assert!(made.unwrap().status.success());
    files
}

#[test]
#[ignore = "needs Redis and OpenSSL"]
fn a_server_that_asks_for_a_clients_certificate_gets_it() {
    let (_turn, [servers_key, servers], [key, own]) =
        (alone(), certificate("server"), certificate("client"));
    let files =
        ["--tls-key-file", &servers_key, "--tls-cert-file", &servers, "--tls-ca-cert-file", &own];
    let server =
        Server::start(&[&["--port", "0", "--tls-port", "PORT"][..], &files].concat()).unwrap();
    let without = format!("rediss://127.0.0.1:{}?ca={servers}", server.port);
    let url = format!("{without}&cert={own}&key={key}");
    let _worker = worker(&url, "");
    Leader::with(EVALUATORS[0], &url).settle_at(2);
    Leader::with(EVALUATORS[0], &without).assert_one_warning(&["Certificate", "certificate"]);

    for (url, cause) in [
        (format!("{without}&cert={own}"), "must be PEM"),
        (format!("{without}&cert={key}&key={key}"), "must be PEM"),
        (format!("{without}&cert={own}&key={own}.missing"), "file of key="),
        (format!("{without}&key={key}"), "needs cert="),
        (url.replace("rediss", "redis"), "need rediss://"),
    ] {
        let run = crate::finish(crate::start("worker --cluster", &[&url]));
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{url}: {run:?}");
    }
}

#[test]
#[ignore = "needs Redis and OpenSSL"]
fn tls_and_passwords_work_and_no_password_is_printed() {
    let _turn = alone();
    let [key, certificate] = certificate("redis");
    let tls = [
        "--port",
        "0",
        "--tls-port",
        "PORT",
        "--tls-auth-clients",
        "no",
        "--requirepass",
        "open/sesame",
    ];
    let server = Server::start(
        &[&tls[..], &["--tls-key-file", &key, "--tls-cert-file", &certificate]].concat(),
    )
    .unwrap();
    let program = |words: &str, in_url: &str, in_environment: &str, is_trusted: bool| {
        let mut command = command(
            &format!("{words} {FAST} --cluster rediss://{in_url}127.0.0.1:{}", server.port),
            &[],
        );
        command
            .env("REDIS_PASSWORD", in_environment)
            .envs(is_trusted.then_some(("SSL_CERT_FILE", &certificate)));
        command
    };
    let mut worker = Process(program("worker", "", "open/sesame", true).spawn().unwrap());
    Leader::start(program("--seconds 0.3", ":open%2Fsesame@", "", true)).settle_at(2);
    for (password, is_trusted, cause) in
        [("wrong-sesame", true, "WRONGPASS"), ("open/sesame", false, "certificate")]
    {
        let mut leader = Leader::start(program("--seconds 0.3", "", password, is_trusted));
        leader.assert_one_warning(&[cause]);
        assert!(!leader.warnings[0].contains("sesame"));
    }
    worker.kill();
    let mut log = String::new();
    worker.0.stderr.take().unwrap().read_to_string(&mut log).unwrap();
    assert!(log.starts_with("worker ") && !log.contains("sesame"), "{log}");
}
