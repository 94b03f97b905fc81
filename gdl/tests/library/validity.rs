//! Which sheets are refused, which get a warning, and at what line.

use gdl::{Fault, Rules};

use crate::{GAMES, rules};

/// One line, so that what follows it starts on the second.
const GAME: &str =
    "(role r) (legal r go) (next over) (<= terminal (true over)) (goal r 100) (n 1)\n";

#[track_caller]
fn assert_refused(more: &str, fault: Fault, line: u32, words: &str) {
    let error = format!("{GAME}{more}").parse::<Rules>().unwrap_err();
    assert_eq!((error.fault, error.line), (fault, Some(line)), "{error}");
    assert!(error.to_string().starts_with(&format!("line {line}: ")), "{error}");
    assert!(error.to_string().contains(words), "{error}");
}

#[test]
fn unsafe_rules() {
    assert_refused("\n(<= (p ?x)\n (n ?y))", Fault::Unsafe, 3, "`?x` is in the head");
    assert_refused("(p ?x)", Fault::Unsafe, 2, "`?x`");
    assert_refused("(<= p (not (n ?x)))", Fault::Unsafe, 2, "`?x` is in a `not`");
    assert_refused("(<= p (n ?x) (distinct ?x ?X))", Fault::Unsafe, 2, "`?X` is in a `distinct`");
    assert_refused("(<= (p ?x) (or (n ?x) (n 1)))", Fault::Unsafe, 2, "`?x`");
}

#[test]
fn unstratified_negation() {
    assert_refused("(<= p (not p))", Fault::Unstratified, 2, "`(not p)`");
    assert_refused(
        "(<= p q)\n(<= q s)\n(<= s (or (n 1) (not p)))",
        Fault::Unstratified,
        4,
        "`(not p)`",
    );
    let (fault, words) = (Fault::Unstratified, "`(p 1)` depends on `(not (p 1))`");
    assert_refused("(<= (p 2) (not (p 1)))\n(<= (p ?x) (n ?x) (not (p ?x)))", fault, 3, words);
    // The cycle needs a fact that only play can make true.
    assert_refused("(<= (p 1) (true over) (not (p 1)))", fault, 2, words);
    assert_refused("(e 1 2) (e 2 1)\n(<= (w ?x) (e ?x ?y) (not (w ?y)))", fault, 3, "`(not (w ");
    let endless = "(init (c 0)) (<= (next (c (s ?n))) (true (c ?n)))";
    let rule = "(<= (p ?a) (true (c ?a)) (not (p (s ?a))))";
    assert_refused(&format!("{endless}\n{rule}"), fault, 3, "limit");
}

#[test]
fn gdl_ii_is_refused_by_name() {
    assert_refused("(role random)\n(<= (sees r x) (does random a))", Fault::GdlII, 3, "GDL-II");
    assert_refused("(SEES r all)", Fault::GdlII, 2, "GDL-II");
    // A sheet in plain GDL may use either word for something of its own.
    assert!(
        rules(&format!("{GAME} (sees 1 2) (<= (legal r ?x) (sees 1 ?x))")).warnings().is_empty()
    );
    assert!(rules(&format!("{GAME} (role random)")).warnings()[0].to_string().contains("GDL-II"));
}

#[test]
fn recursion_that_could_grow_for_ever() {
    assert_refused("(<= (n (s ?x)) (n ?x))", Fault::Recursion, 2, "`?x`");
    assert_refused("(<= (n ?x) (n (s ?x)))", Fault::Recursion, 2, "`?x`");
    assert_refused("(<= (n ?x) (m ?x))\n(<= (m (s ?y)) (n ?y))", Fault::Recursion, 3, "`?y`");
}

#[test]
fn misused_reserved_words() {
    for (more, words) in [
        ("(true on)", "`true` may stand only in a rule's body"),
        ("(<= (does r go) (n 1))", "`does` may stand only"),
        ("(<= p (next over))", "`next` may stand only in a rule's head"),
        ("(<= (role s) (n 1))", "`role` must be a fact"),
        ("(role r)", "declared twice"),
        ("(<= (init on) (true on))", "`init` must not depend on `true`"),
        ("(<= (base on) (true on))", "`base` must not depend on `true`"),
        ("(<= (legal r a) p) (<= p (does r go))", "`legal` must not depend on `does`, through `p`"),
        ("(<= terminal (not (does r go)))", "`terminal` must not depend on `does`"),
        ("(<= (goal r 0) (does r go))", "`goal` must not depend on `does`"),
        ("(goal r 101)", "from 0 to 100"),
        ("(<= (goal ?x high) (n ?x))", "from 0 to 100"),
        ("(legal r)", "`legal` takes two arguments"),
        ("(<= p (true a b))", "`true` takes one argument"),
        ("(<= p (not a b))", "`not` takes one sentence"),
        ("(<= p (distinct a))", "`distinct` takes two terms"),
        ("(<= p (not (or a b)))", "`or` cannot stand for a sentence"),
        ("(distinct a b)", "`distinct` cannot stand"),
        ("(p (<= q s))", "a `)` may be missing"),
    ] {
        assert_refused(more, Fault::Reserved, 2, words);
    }
    for (text, missing) in
        [("", "role"), ("(role r) terminal", "legal"), ("(role r) (legal r a)", "terminal")]
    {
        let error = text.parse::<Rules>().unwrap_err();
        assert_eq!(error.to_string(), format!("the rules never define `{missing}`"));
    }
}

#[test]
fn bad_syntax() {
    assert_refused("\r\n\r(p (q)\n(s)", Fault::Syntax, 4, "never closed");
    assert_refused("; (\n(p))", Fault::Syntax, 3, "closes nothing");
    assert_refused("(p \n\u{1b}[2J)", Fault::Syntax, 3, "U+001B");
    assert_refused("(p \u{fffd})", Fault::Syntax, 2, "not UTF-8");
    assert_refused("(<=)", Fault::Syntax, 2, "no head");
    for more in ["()", "((p) q)", "(?x a)", "(<= p ?x)", "(p (?f a))"] {
        assert_refused(more, Fault::Syntax, 2, "does not start with a name");
    }
}

#[test]
fn oddities_get_one_warning_each() {
    for (more, words) in [
        ("(<= p (n ?x) (not (distinct ?x 1)))", "read as equality"),
        ("(n 1 2) (n 1 2 3)", "`n` has 2 arguments here and 1 argument before"),
        ("(n (f 1)) (n (f 1 2))", "`f` has 2 arguments"),
        ("open2 (open2)", "0 arguments here and no brackets before"),
        ("(n Go)", "`Go` is not `go`"),
        ("(<= p typo) (<= q typo)", "`typo` is never defined"),
        ("(<= (base ?x) (init ?x))", "`init` in a rule's body"),
        ("(<= (lt ?x ?z) (lt ?x ?y) (lt ?y ?z))", "recursion restriction"),
    ] {
        let rules = rules(&format!("{GAME}{more}"));
        let [warning] = rules.warnings() else { panic!("{:?}", rules.warnings()) };
        assert!(warning.line == Some(2) && warning.to_string().contains(words), "{warning}");
    }
    assert!(GAMES.iter().all(|text| rules(text).warnings().is_empty()));
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    let text = GAMES[0];
    for saved in [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.replace(' ', "\u{a0}\t"),
        format!("\u{feff}; caf\u{fffd} (\n{text}; no line end"),
        format!("({text})"),
        rules(text).text().to_owned(),
    ] {
        assert_eq!(rules(&saved).text(), rules(text).text());
    }
}
