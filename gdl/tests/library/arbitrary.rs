//! Rule sheets that nobody wrote: random ones, and disguises of real ones.

use std::collections::HashMap;

use fastrand::Rng;
use gdl::kif::{self, Expression};

const KEPT: &str = "<= not or distinct role init true does next legal goal terminal base input";

/// The same game with other names, and its rules and literals in another order.
pub(crate) struct Disguise {
    pub(crate) text: String,
    names: HashMap<String, String>,
    random: Rng,
}

impl Disguise {
    pub(crate) fn new(text: &str, seed: u64) -> Self {
        let mut own =
            Self { text: String::new(), names: HashMap::new(), random: Rng::with_seed(seed) };
        let statements = Vec::from_iter(kif::read(text).unwrap().iter().map(|one| own.write(one)));
        // The order of the roles has a meaning.
        let (roles, mut rest): (Vec<_>, Vec<_>) =
            statements.into_iter().partition(|one| one.to_lowercase().starts_with("(role "));
        own.random.shuffle(&mut rest);
        own.text = [rest, roles].concat().join("\n");
        own
    }

    /// Sorted.
    pub(crate) fn translate(&mut self, terms: &[String]) -> Vec<String> {
        let mut terms =
            Vec::from_iter(terms.iter().map(|one| self.write(&kif::read(one).unwrap()[0])));
        terms.sort();
        terms
    }

    fn write(&mut self, expression: &Expression<'_>) -> String {
        let Some(items) = expression.items() else {
            return self.rename(expression.word().unwrap());
        };
        let mut items = Vec::from_iter(items.iter().map(|item| self.write(item)));
        match &*items[0].to_lowercase() {
            "<=" => self.random.shuffle(&mut items[2..]),
            "or" | "distinct" => self.random.shuffle(&mut items[1..]),
            _ => {}
        }
        format!("({})", items.join(" "))
    }

    fn rename(&mut self, word: &str) -> String {
        if KEPT.split(' ').any(|kept| kept.eq_ignore_ascii_case(word)) || word.parse::<u8>().is_ok()
        {
            return word.to_owned();
        }
        let mark = if word.starts_with('?') { "?" } else { "" };
        let name = format!("{mark}{}{}", self.random.alphabetic(), self.names.len());
        self.names.entry(word.to_owned()).or_insert(name).clone()
    }
}

/// A valid sheet with recursion, negation, `or`, `distinct` and functions, over three constants.
/// Some relations negate themselves, and are stratified only fact by fact. It may be a poor game, with no moves, no end or several goals.
pub(crate) fn sheet(seed: u64) -> String {
    let mut author = Author(Rng::with_seed(seed));
    let mut lines = vec!["(role a) (thing a) (thing b) (thing c) (legal a c)".to_owned()];
    lines.extend(
        author.0.bool().then(|| "(role b) (<= (legal b ?x) (thing ?x) (not (true (p ?x))))".into()),
    );
    lines.extend(author.0.bool().then(|| "(<= (next (p ?x)) (true (p ?x)))".into()));
    let constants = ["a", "b", "c"];
    for template in
        ["(init (p _))", "(init (q _ _))", "(init (q _ (f _)))", "(link _ _)", "(near _ _)"]
    {
        lines.extend((0..author.0.usize(..4)).map(|_| author.fill(template, &constants)));
    }
    // Each group may use itself, but negates only those before it.
    let groups: [(&[&str], &[&str]); 5] = [
        (&["(link _ _)"], &["(near _ _)", "(far _)"]),
        (&["(true (p _))", "(true (q _ _))", "(true (q _ (f _)))"], &["(r _ _)", "(s _)", "t"]),
        (&[], &["(u (g _) _)", "(legal a (m _ _))", "(legal _ _)", "(goal _ 100)", "(goal a 30)"]),
        (&["(does _ _)", "(does a (m _ _))"], &["(v _)", "(w _ _)"]),
        (&[], &["(next (p _))", "(next (q _ _))", "(next (q _ (f _)))"]),
    ];
    lines.push("(before a b) (before b c)".into());
    let (mut lower, mut ranked) = (Vec::new(), ["fixed", "ranked"].iter());
    for (given, defined) in groups {
        lower.extend(given);
        let own = Vec::from_iter(defined.iter().copied().filter(|one| !one.starts_with("(next")));
        for head in defined {
            lines.extend((0..author.0.usize(1..4)).map(|_| author.rule(head, &lower, &own)));
        }
        if defined.contains(&"t") {
            lines
                .push(format!("(<= terminal t {})", author.fill("(not (true (p _)))", &constants)));
        }
        if let Some(&name) = ranked.next() {
            lines.extend(author.ranked(name, &lower));
            lower.extend(RANKED.iter().find(|template| template.contains(name)));
        }
        lower.extend(own);
    }
    lines.join("\n")
}

/// A static relation and one of the state, whose first argument is a fact's stratum.
const RANKED: [&str; 2] = ["(fixed _ _)", "(ranked _ _)"];

struct Author(Rng);

impl Author {
    fn fill(&mut self, template: &str, terms: &[&str]) -> String {
        let mut parts = template.split('_');
        let first = parts.next().unwrap().to_owned();
        parts.fold(first, |text, part| text + self.0.choice(terms).unwrap() + part)
    }

    fn literal(&mut self, lower: &[&str], own: &[&str]) -> String {
        let terms = ["?x", "?y", "?z", "?x", "?y", "a", "b"];
        let template = match self.0.u8(..10) {
            0 => "(distinct _ _)".to_owned(),
            1..=3 => format!("(not {})", self.0.choice(lower).unwrap()),
            4..=5 if !own.is_empty() => (*self.0.choice(own).unwrap()).to_owned(),
            _ => (*self.0.choice(lower).unwrap()).to_owned(),
        };
        self.fill(&template, &terms)
    }

    /// Rules that use their own relation at any stratum up to the head's, and negate it below.
    fn ranked(&mut self, name: &str, lower: &[&str]) -> Vec<String> {
        let (is_by_table, terms) = (self.0.bool(), ["?x", "?y", "a", "b"]);
        Vec::from_iter((0..self.0.usize(1..5)).map(|_| {
            let (low, high, table) = match is_by_table {
                true => ("?l", "?h", "(before ?l ?h)"),
                false => *self.0.choice(&[("a", "b", ""), ("b", "c", ""), ("a", "c", "")]).unwrap(),
            };
            let (own, head) = (self.0.choice([low, high]).unwrap(), self.fill("_", &terms));
            let body = match self.0.u8(..4) {
                0 => return self.rule(&format!("({name} _ _)"), lower, &[]),
                1 => format!("({name} {own} _) (not ({name} {low} _))"),
                2 => format!("({name} ?any _) (distinct ?any c) (distinct ?any {high})"),
                _ => format!("(not ({name} {low} _))"),
            };
            let (body, more) = (self.fill(&body, &terms), self.literal(lower, &[]));
            format!(
                "(<= ({name} {high} {head}) {table} {body} {more} (thing ?x) (thing ?y) (thing ?z))"
            )
        }))
    }

    fn rule(&mut self, head: &str, lower: &[&str], own: &[&str]) -> String {
        // One rule in eight has so many `or`s that they are chained.
        let is_wide = self.0.u8(..8) == 0;
        let clauses = if is_wide { 4 } else { self.0.usize(1..3) };
        let mut body = Vec::from_iter((0..clauses).map(|_| {
            let count = if is_wide { 3 } else { self.0.usize(..3).max(1) };
            let literals = Vec::from_iter((0..count).map(|_| self.literal(lower, own))).join(" ");
            if count == 1 { literals } else { format!("(or {literals})") }
        }));
        let head = self.fill(head, &["?x", "?y", "?x", "?y", "a", "c"]);
        let all = body.concat() + &head;
        body.extend(
            ["?x", "?y", "?z"]
                .iter()
                .filter(|one| all.contains(**one))
                .map(|one| format!("(thing {one})")),
        );
        self.0.shuffle(&mut body);
        format!("(<= {head} {})", body.join(" "))
    }
}
