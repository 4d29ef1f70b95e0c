//! Puts braces on lines of their own, for a project that writes them so.

use java::javadoc::parse_java;

use super::tokens::children;

const BLOCKS: [&str; 4] = ["block", "class_body", "constructor_body", "switch_block"];
/// What goes on after a closing brace.
const SEQUELS: [&str; 3] = ["catch_clause", "finally_clause", "else"];

pub fn on_own_lines(text: &str) -> String {
    let Ok(tree) = parse_java(text) else {
        return text.to_owned();
    };
    let margin_at = |offset: usize| {
        let line = text[..offset].rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start().len()]
    };
    // Each is the start of a node, and the margin of the new line before it.
    let mut breaks = Vec::new();
    let mut pending = vec![tree.root_node()];
    while let Some(node) = pending.pop() {
        let spans_lines = node.end_position().row > node.start_position().row;
        if BLOCKS.contains(&node.kind()) && spans_lines {
            breaks.push((node.start_byte(), margin_at(node.end_byte())));
        } else if SEQUELS.contains(&node.kind()) {
            breaks.push((node.start_byte(), margin_at(node.start_byte())));
        }
        pending.extend(children(node));
    }
    breaks.sort_unstable();
    let mut moved = String::new();
    let mut done = 0;
    for (start, margin) in breaks {
        moved.extend([text[done..start].trim_end(), "\n", margin]);
        done = start;
    }
    moved + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blocks_move_but_arrays_and_texts_stay() {
        let before = "class A {\n  void m()\n      throws E {\n    try {\n      f(new int[] {1}, \"{\");\n    } catch (E e) {\n    }\n  }\n}\n";
        let after = "class A\n{\n  void m()\n      throws E\n  {\n    try\n    {\n      f(new int[] {1}, \"{\");\n    }\n    catch (E e)\n    {\n    }\n  }\n}\n";
        assert_eq!(on_own_lines(before), after);
    }
}
