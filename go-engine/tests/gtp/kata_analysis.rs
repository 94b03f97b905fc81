//! `kata-analyze`, `kata-genmove_analyze`, and `avoid` and `allow`, with both searches.

use std::collections::HashMap;

use go_engine::gtp::Server;

use crate::{network_server, send, server};

/// The words after each name in one `info`, or in what follows the last.
type Fields = HashMap<String, Vec<String>>;

/// The last line of analysis, cut before each `info` and `rootInfo`.
fn analyze(server: &mut Server, command: &str) -> Vec<Fields> {
    let reply = send(server, command);
    let line =
        reply.lines().rfind(|line| line.starts_with("info ")).unwrap_or_else(|| panic!("{reply}"));
    let (mut parts, mut name) = (Vec::<Fields>::new(), "");
    for word in line.split(' ') {
        match word {
            "info" | "rootInfo" => parts.push(Fields::new()),
            _ if word != "pass" && word.starts_with(char::is_lowercase) => name = word,
            _ => {
                parts.last_mut().unwrap().entry(name.to_owned()).or_default().push(word.to_owned())
            }
        }
    }
    parts
}

fn numbers(fields: &Fields, name: &str) -> Vec<f64> {
    fields[name].iter().map(|word| word.parse().unwrap()).collect()
}

#[test]
fn scores_and_ownership_are_for_the_side_to_move_from_the_top_left() {
    // Black has the top three rows, and White the bottom two.
    let rows =
        ["a", "b", "c", "d", "e"].map(|column| format!("play b {column}3\nplay w {column}2\n"));
    let setup = format!(
        "boardsize 5\nkomi 0.5\nplay b c4\nplay w c1\nplay b c5\nplay w pass\n{}",
        rows.concat()
    );
    for (color, sign) in [("b", 1.0), ("w", -1.0)] {
        let command = format!("kata-genmove_analyze {color} ownership true rootInfo true");
        let parts = analyze(&mut server(&setup), &command);
        let (best, root) = (&parts[0], parts.last().unwrap());
        assert!(sign * (numbers(best, "winrate")[0] - 0.5) > 0.3, "{best:?}");
        assert!(sign * numbers(best, "scoreLead")[0] > 2.0, "{best:?}");
        let ownership = numbers(root, "ownership");
        assert!(
            ownership.len() == 25 && sign * ownership[0] > 0.8 && sign * ownership[24] < 0.0,
            "{ownership:?}"
        );
    }
}

#[test]
fn a_network_gives_every_field() {
    let options =
        "rootInfo true ownership true ownershipStdev true movesOwnership true pvVisits true";
    let parts =
        analyze(&mut network_server("boardsize 5"), &format!("kata-genmove_analyze b {options}"));
    let (root, infos) = parts.split_last().unwrap();
    for (order, info) in infos.iter().enumerate() {
        let one = |name| numbers(info, name)[0];
        assert!(one("lcb") <= one("winrate") && one("utilityLcb") <= one("utility"), "{info:?}");
        assert_eq!((one("order"), one("pvVisits")), (order as f64, one("visits")));
        assert_eq!((info["pv"].len(), &info["pv"][0]), (info["pvVisits"].len(), &info["move"][0]));
        assert_eq!(info["movesOwnership"].len(), 25);
    }
    let visits: f64 = infos.iter().map(|info| numbers(info, "visits")[0]).sum();
    assert_eq!([visits + 1.0, numbers(root, "visits")[0]], [60.0; 2]);
    assert_eq!([root["ownership"].len(), root["ownershipStdev"].len()], [25; 2]);

    let plain =
        analyze(&mut network_server("boardsize 5"), "kata-analyze 10 maxmoves 1 ownership false");
    assert!(plain.len() == 1 && !plain[0].contains_key("ownership"));
}

#[test]
fn avoid_and_allow_bind_the_search_and_its_move() {
    for new in [server, network_server] {
        for command in ["lz-genmove_analyze", "kata-genmove_analyze"] {
            let server = &mut new("boardsize 5");
            let infos = analyze(server, &format!("{command} b allow b A1,b1 1"));
            assert!(
                infos.iter().all(|info| ["A1", "B1"].contains(&&*info["move"][0])),
                "{infos:?}"
            );
            assert_eq!(server.game().moves().next().unwrap().1.to_string(), infos[0]["move"][0]);

            let best =
                analyze(&mut new("boardsize 5"), &format!("{command} b"))[0]["move"][0].clone();
            let infos =
                analyze(&mut new("boardsize 5"), &format!("{command} b avoid b {best},pass 1"));
            assert!(infos.iter().all(|info| info["move"][0] != best && info["move"][0] != "pass"));
        }
    }
}

#[test]
fn a_restriction_reaches_as_deep_as_it_says() {
    let command = "kata-genmove_analyze b allow b c3 1 allow w a1 2";
    let infos = analyze(&mut network_server("boardsize 5"), command);
    assert!(infos.len() == 1 && infos[0]["pv"].len() > 2, "{infos:?}");
    assert_eq!(infos[0]["pv"][..2], ["C3", "A1"]);
}
