//! What is left of each hunk when whitespace does not count.

use super::{FileDiff, Side};
use crate::diff::{Block, diff};
use crate::rows::Span;
use crate::text::Decoder;

fn without_whitespace(side: &Side, lines: Span, decode: &Decoder) -> Vec<u8> {
    let mut text = String::new();
    for line in side.contents(lines) {
        text.extend(decode(line).split_ascii_whitespace());
        text.push('\n');
    }
    text.into_bytes()
}

impl FileDiff {
    /// By hunk. Each is compared afresh as a whole, since re-indented code matches at the wrong braces.
    pub(super) fn blocks_ignoring_whitespace(&self, decoders: [&Decoder; 2]) -> &[Vec<Block>] {
        let narrow = |whole: Block| {
            let before = without_whitespace(&self.before, whole.before, decoders[0]);
            let after = without_whitespace(&self.after, whole.after, decoders[1]);
            let mut blocks = diff(&before, &after).blocks;
            for block in &mut blocks {
                block.before.start += whole.before.start;
                block.after.start += whole.after.start;
            }
            blocks
        };
        let wholes = self.hunks().iter().map(|hunk| Block { before: hunk.before, after: hunk.after });
        self.ignoring_whitespace.get_or_init(|| wholes.map(narrow).collect())
    }
}

#[cfg(test)]
mod tests {
    use crate::file_diff::FileDiff;
    use crate::rows::{Row, RowRequest};

    fn shown(before: &str, after: &str) -> String {
        let request = RowRequest { ignore_whitespace: true, count: u32::MAX, ..RowRequest::default() };
        let rows = FileDiff::new(before.as_bytes().into(), after.as_bytes().into()).rows(&request).rows;
        let line = |row: Row| match row {
            Row::Hunk { hunk } => format!("@{hunk}\n"),
            Row::Fold { lines } => format!("({} lines)\n", lines.count),
            Row::Same { before, after } => format!("{} {} {}\n", before.number, after.number, after.text),
            Row::Changed { before: Some(line), .. } => format!("- {}\n", line.text),
            Row::Changed { after, .. } => format!("+ {}\n", after.unwrap().text),
        };
        rows.into_iter().map(line).collect()
    }

    #[test]
    fn wrapped_code_shows_only_its_wrapping() {
        assert_eq!(shown("a\nb\n", "if x {\n  a\n  b\n}\n"), "@1\n+ if x {\n1 2   a\n2 3   b\n+ }\n");
    }

    #[test]
    fn a_hunk_of_whitespace_folds_and_keeps_its_number() {
        let middle = "1\n2\n3\n4\n5\n6\n7\n8\n";
        assert_eq!(
            shown(&format!("a=b\n{middle}old\n"), &format!("a = b\r\n{middle}new\n")),
            "@1\n(6 lines)\n@2\n7 7 6\n8 8 7\n9 9 8\n- old\n+ new\n"
        );
    }
}
