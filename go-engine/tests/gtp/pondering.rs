//! Searching on the opponent's time.

use std::io::{self, BufRead, BufReader, Write};
use std::sync::mpsc::{self, Sender};
use std::thread;

use go_core::Scalar;
use go_engine::gtp::Server;
use go_engine::{Engine, Evaluation, Evaluator, EvaluatorError, Leaf, Settings};

/// Reports each leaf.
struct Counter(Sender<()>);

impl Evaluator for Counter {
    fn evaluate(&self, leaves: &[Leaf<'_>], _: &mut [Evaluation]) -> Result<(), EvaluatorError> {
        Ok(leaves.iter().try_for_each(|_| self.0.send(()))?)
    }
}

#[test]
fn the_engine_searches_while_the_opponent_thinks_and_keeps_what_it_found() {
    let (sender, evaluated) = mpsc::channel();
    let mut settings = Settings::default();
    settings.visits = Some(10);
    let engine = Engine::new(Scalar, settings).with_evaluator(Counter(sender));
    let ((commands, mut input), (replies, output)) = (io::pipe().unwrap(), io::pipe().unwrap());
    let serving = thread::spawn(move || {
        let (mut server, mut log) = (Server::new(engine).with_pondering(true), Vec::new());
        server.serve(BufReader::new(commands), output, &mut log).unwrap();
        String::from_utf8(log).unwrap()
    });
    writeln!(input, "boardsize 5\ngenmove b").unwrap();
    let mut replies = BufReader::new(replies).lines().map(Result::unwrap);
    let answer = if replies.nth(2).unwrap() == "= C3" { "B3" } else { "C3" };
    // Far more than the move's own ten visits.
    assert_eq!(evaluated.iter().take(2000).count(), 2000);
    writeln!(input, "play w {answer}\ngenmove b").unwrap();
    drop(input);
    let log = serving.join().unwrap();
    assert!(log.lines().nth(1).unwrap().contains("(0 visits"), "{log}");
}
