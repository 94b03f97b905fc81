//! GTP as controllers really send it.

mod analysis;
mod basics;
mod counting;
mod kata_analysis;
mod pondering;
mod rules;
mod setup;

use std::io;

use go_core::{Game, Komi};
use go_engine::go_net::{Network, random};
use go_engine::gtp::Server;
use go_engine::{Engine, NetworkEvaluator, Settings};
use go_simd::Simd;

/// Black has just taken a ko at C3, and A1 is suicide for White.
const KO: &str = "boardsize 4\nplay b b4\nplay b a3\nplay b b2\nplay b a2\nplay b b1\n\
                  play w c4\nplay w b3\nplay w d3\nplay w c2\nplay b c3\n";

fn server(setup: &str) -> Server {
    let mut settings = Settings::default();
    settings.playouts_per_candidate = Some(200);
    let mut server = Server::new(Engine::new(Simd::widest(), settings));
    assert!(!send(&mut server, setup).contains('?'));
    server
}

/// With a tiny network of random weights.
fn network_server(setup: &str) -> Server {
    let mut settings = Settings::default();
    (settings.visits, settings.resign_below) = (Some(60), 0.0);
    let network = NetworkEvaluator::new(Network::from_bytes(&random::file(1)).unwrap());
    let mut server = Server::new(Engine::new(Simd::widest(), settings).with_evaluator(network));
    assert!(!send(&mut server, setup).contains('?'));
    server
}

fn send(server: &mut Server, input: impl AsRef<[u8]>) -> String {
    let mut output = Vec::new();
    server.serve(input.as_ref(), &mut output, io::sink()).unwrap();
    String::from_utf8(output).unwrap()
}

/// The text of a reply that must be a success.
fn ask(server: &mut Server, command: &str) -> String {
    let reply = send(server, command);
    reply.strip_prefix("= ").unwrap_or_else(|| panic!("{command}: {reply}")).trim_end().to_owned()
}

fn state(server: &Server) -> (Game, Komi) {
    (server.game().clone(), server.komi())
}

/// The text of a reply that must be a refusal, and must change nothing.
fn refusal(server: &mut Server, command: &str) -> String {
    let (before, reply) = (state(server), send(server, command));
    assert_eq!(state(server), before, "{command}");
    reply.strip_prefix("? ").unwrap_or_else(|| panic!("{command}: {reply}")).trim_end().to_owned()
}
