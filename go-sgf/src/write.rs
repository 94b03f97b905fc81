//! Writes a collection as `FF[4]`.

use std::fmt::{self, Write};

use crate::{Collection, Node};

/// A line is ended before a node once it is this long.
const WIDTH: usize = 72;

impl fmt::Display for Collection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.games().try_for_each(|root| write_game(&mut Lines { out: f, length: 0 }, root))
    }
}

fn write_game(out: &mut Lines<'_, '_>, root: Node<'_>) -> fmt::Result {
    out.write_str("(;FF[4]CA[UTF-8]")?;
    write_properties(out, root, &["FF", "CA"])?;
    // The moves start on a line of their own.
    out.length = WIDTH;
    // The first nodes of the variations that are open.
    let (mut open, mut node) = (Vec::new(), root);
    loop {
        let starts_variation;
        (node, starts_variation) = match node.first_child() {
            Some(child) => (child, child.next_sibling().is_some()),
            None => loop {
                out.write_char(')')?;
                match open.pop().map(Node::next_sibling) {
                    Some(Some(sibling)) => break (sibling, true),
                    Some(None) => {}
                    None => return out.end(),
                }
            },
        };
        if starts_variation || out.length >= WIDTH {
            out.end()?;
        }
        out.write_str(if starts_variation { "(;" } else { ";" })?;
        open.extend(starts_variation.then_some(node));
        write_properties(out, node, &[])?;
    }
}

fn write_properties(out: &mut Lines<'_, '_>, node: Node<'_>, omitted: &[&str]) -> fmt::Result {
    for property in node.properties().filter(|property| !omitted.contains(&property.name())) {
        out.write_str(property.name())?;
        property.values().try_for_each(|value| write!(out, "[{}]", value.escaped()))?;
    }
    Ok(())
}

/// Counts what has been written since the last line that was ended between nodes.
struct Lines<'a, 'f> {
    out: &'a mut fmt::Formatter<'f>,
    length: usize,
}

impl Lines<'_, '_> {
    fn end(&mut self) -> fmt::Result {
        self.length = 0;
        self.out.write_char('\n')
    }
}

impl Write for Lines<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.length += text.len();
        self.out.write_str(text)
    }
}
