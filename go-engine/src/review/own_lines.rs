//! Tells an earlier review's lines in a comment from what a person has written beside them.

use go_core::Move;

/// How many of a single position's candidates get a line, and a variation.
pub(super) const VARIATIONS: usize = 3;

/// `comment` without the lines that a review wrote. A line that a person has changed stays whole.
///
/// A review writes its standing, and then one remark or some candidates. The remark is known by its words, however
/// far down a person's notes have pushed it. A person might write a line like a candidate's, so those count only
/// directly after the standing.
pub(super) fn remove(comment: &str) -> String {
    let mut awaits_remark = false;
    let kept = comment.split("\n\n").filter_map(|paragraph| {
        let mut candidates_left = 0;
        let lines = Vec::from_iter(paragraph.split('\n').filter(|line| {
            let words = Vec::from_iter(line.split(' '));
            if line.starts_with("Playout: Black wins ") {
                (awaits_remark, candidates_left) = (true, VARIATIONS);
                return !is_standing(&words);
            }
            let is_candidate = candidates_left > 0 && is_candidate(line);
            candidates_left = if is_candidate { candidates_left - 1 } else { 0 };
            let is_own = is_candidate || awaits_remark && is_remark(&words);
            awaits_remark &= !is_own;
            !is_own
        }));
        (!lines.is_empty()).then(|| lines.join("\n"))
    });
    Vec::from_iter(kept).join("\n\n")
}

/// `Playout: Black wins 90.0%, score B+9.0`
fn is_standing(words: &[&str]) -> bool {
    matches!(words, [_, _, _, rate, "score", score] if is_number(rate, "%,")
        && score.strip_prefix(['B', 'W']).and_then(|rest| rest.strip_prefix('+')).is_some_and(|lead| is_number(lead, "")))
}

/// `This move loses 12.0% and 3.5 points. Better: D4 E5`, where the points may be missing.
fn is_remark(words: &[&str]) -> bool {
    match words {
        ["This", "move", "loses", rate, "Better:", moves @ ..] => {
            is_number(rate, "%.") && are_moves(moves)
        }
        ["This", "move", "loses", rate, "and", points, "points.", "Better:", moves @ ..] => {
            is_number(rate, "%") && is_number(points, "") && are_moves(moves)
        }
        _ => false,
    }
}

/// `D4 E5: 52.3%`
fn is_candidate(line: &str) -> bool {
    line.split_once(": ").is_some_and(|(moves, rate)| {
        is_number(rate, "%") && are_moves(&Vec::from_iter(moves.split(' ')))
    })
}

/// A number with one decimal, and then `end`.
fn is_number(word: &str, end: &str) -> bool {
    word.strip_suffix(end)
        .is_some_and(|text| text.parse().is_ok_and(|number: f64| format!("{number:.1}") == text))
}

fn are_moves(words: &[&str]) -> bool {
    !words.is_empty()
        && words.iter().all(|word| word.parse().is_ok_and(|play: Move| play.to_string() == *word))
}

#[cfg(test)]
mod tests {
    use super::remove;

    const STANDING: &str = "Playout: Black wins 90.0%, score B+9.0";
    const REMARK: &str = "This move loses 12.0% and 3.5 points. Better: D4 pass E5";

    #[test]
    fn every_line_that_a_review_writes_goes() {
        for more in [
            "",
            &format!("\n{REMARK}"),
            "\nThis move loses 5.1%. Better: A1",
            "\nD4 E5: 52.3%\nC3: 0.0%\npass: 100.0%",
        ] {
            assert_eq!(remove(&format!("{STANDING}{more}")), "");
            assert_eq!(
                remove(&format!("one\n\n\ntwo\n\n{STANDING}{more}\n\nthree")),
                "one\n\n\ntwo\n\nthree"
            );
        }
    }

    #[test]
    fn whatever_a_person_wrote_stays() {
        for (comment, kept) in [
            (
                format!("{STANDING}\nTeacher: always start here."),
                "Teacher: always start here.".to_owned(),
            ),
            (
                format!("Above\n{STANDING}\nBetween\n{REMARK}\nBelow"),
                "Above\nBetween\nBelow".to_owned(),
            ),
            (format!("{STANDING}\n\nOne\n\nTwo\n\n{REMARK}"), "One\n\nTwo".to_owned()),
            (format!("{STANDING}\nOne\n\n{REMARK}\nTwo"), "One\n\nTwo".to_owned()),
            (format!("{STANDING}\n{REMARK}\n\nI quote:\n{REMARK}"), format!("I quote:\n{REMARK}")),
            (format!("{STANDING} Really?\n{REMARK}"), format!("{STANDING} Really?")),
            (format!("{STANDING}\n{REMARK} is the key"), format!("{REMARK} is the key")),
            (format!("{STANDING}\nMy guesses\nD4: 50.0%"), "My guesses\nD4: 50.0%".to_owned()),
            (format!("D4: 50.0%\n{REMARK}\n"), format!("D4: 50.0%\n{REMARK}\n")),
        ] {
            assert_eq!(remove(&comment), kept);
        }
    }
}
