//! The ways in which records write komi. Each becomes a plain number of points when the file is read.

/// Longer text is no komi.
const MAX_BYTES: usize = 64;

/// What the rest of the node says about its `KM`.
pub(super) struct Dialect {
    pub(super) is_fox: bool,
    /// Whether the node has no handicap of any kind.
    pub(super) is_even_game: bool,
    pub(super) is_chinese: bool,
    /// Whether 2.75, 3.25 and 3.75 are counts of stones, as they are in Chinese records.
    pub(super) quarters_are_stones: bool,
}

/// The komi in points, as a decimal number, if `text` gives one in any known way.
pub(super) fn in_points(text: &str, dialect: &Dialect) -> Option<String> {
    let (number, unit) = split_unit(&in_digits(text)?)?;
    let written: f64 = number.parse().ok().filter(|points: &f64| points.is_finite())?;
    if dialect.is_fox && dialect.is_even_game && written == 0.0 {
        return Some(if dialect.is_chinese { "7.5" } else { "6.5" }.into());
    }
    // Fox counts in hundredths. A whole number from 275 up is in hundredths from any program.
    let least = if dialect.is_fox { 25.0 } else { 275.0 };
    let in_hundredths =
        !number.contains('.') && (least..=1000.0).contains(&written) && written % 25.0 == 0.0;
    let amount = if in_hundredths { written / 100.0 } else { written };
    // Chinese counting compares one side's stones with half of the board, so a stone is two points.
    let in_stones = unit == Unit::Stones
        || (dialect.is_fox || in_hundredths) && amount % 0.5 == 0.25 && amount < 10.0
        || in_hundredths && (2.75..=4.0).contains(&amount)
        || dialect.quarters_are_stones && [2.75, 3.25, 3.75].contains(&amount);
    match if in_stones { 2.0 * amount } else { amount } {
        points if points == written => Some(number),
        // The decimal point keeps it from being taken for hundredths when it is read again.
        points => (points % 0.5 == 0.0).then(|| format!("{points:?}")),
    }
}

#[derive(PartialEq)]
enum Unit {
    Points,
    Stones,
}

/// `text` with its numerals, fractions and decimal comma in ASCII: `五目半` becomes `5.5`.
fn in_digits(text: &str) -> Option<String> {
    const NO_KOMI: [&str; 9] = ["none", "no", "no komi", "nil", "zero", "无", "無", "なし", "없음"];
    const FRACTIONS: [(&str, &str); 9] = [
        ("半目", "0.5"),
        ("반집", "0.5"),
        ("目半", ".5"),
        ("집반", ".5"),
        ("又3/4", ".75"),
        ("又1/4", ".25"),
        ("又4分之3", ".75"),
        ("又4分之1", ".25"),
        ("½", ".5"),
    ];
    let text = Some(text.trim()).filter(|text| text.len() <= MAX_BYTES)?.to_lowercase();
    if NO_KOMI.contains(&&*text) {
        return Some("0".into());
    }
    let ascii = |symbol: char| {
        let digit = ["零一二三四五六七八九", "０１２３４５６７８９"]
            .iter()
            .find_map(|digits| digits.chars().position(|digit| digit == symbol));
        match symbol {
            ',' | '，' | '．' => '.',
            '−' | '－' => '-',
            _ => digit.map_or(symbol, |digit| char::from(b'0' + digit as u8)),
        }
    };
    // "Black gives", in Chinese, and "komi", in Japanese and Korean.
    let bare = ["黑贴", "贴", "コミ", "덤"].iter().find_map(|word| text.strip_prefix(word));
    let text = String::from_iter(bare.unwrap_or(&text).trim_start().chars().map(ascii));
    // A half that stands alone is 0.5, but "6半目" must not become 60.5.
    let fraction = FRACTIONS.iter().find(|(words, digits)| match digits.starts_with('0') {
        true => text == *words,
        false => text.contains(words),
    });
    Some(fraction.map_or(text.clone(), |(words, digits)| text.replacen(words, digits, 1)))
}

/// The number that starts `text`, and the unit after it.
fn split_unit(text: &str) -> Option<(String, Unit)> {
    let number = text.trim_end_matches(|symbol: char| symbol.is_alphabetic() || symbol == ' ');
    let unit = match text[number.len()..].trim() {
        "子" | "stone" | "stones" | "zi" => Unit::Stones,
        "" | "目" | "点" | "點" | "집" | "point" | "points" | "pt" | "pts" | "p" | "moku"
        | "komi" => Unit::Points,
        // Other words may change the number, as "and a half" and "reverse" do.
        _ => return None,
    };
    Some((number.to_owned(), unit))
}
