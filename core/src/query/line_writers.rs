//! Who wrote each line of a text, as it goes from version to version.

use crate::diff::{Placement, diff_pieces};
use crate::text::{LineStarts, Units};
use foldhash::HashMap;

/// The edit that wrote a line, or nothing if its writing was not seen.
pub type Writer = Option<u32>;

pub struct LineWriters {
    text: String,
    starts: LineStarts,
    /// One for each line of the text.
    pub writers: Vec<Writer>,
    /// Who wrote the lines that have been removed, the latest removal last.
    removed: HashMap<Box<[u8]>, Vec<Writer>>,
}

impl Default for LineWriters {
    fn default() -> LineWriters {
        let starts = LineStarts::of(&[]);
        LineWriters { text: String::new(), starts, writers: Vec::new(), removed: HashMap::default() }
    }
}

impl LineWriters {
    /// If the version `restores` earlier work, a line that it brings back goes to whoever first wrote it.
    pub fn advance(&mut self, text: &str, writer: Writer, restores: bool) {
        let starts = LineStarts::new(text.as_bytes(), Units::Bytes);
        let (before, after) = (self.starts.over(self.text.as_bytes()), starts.over(text.as_bytes()));
        let content = |line| Units::Bytes.content(line).0;
        let mut writers = Vec::with_capacity(after.count() as usize);
        let mut kept = 0;
        for block in diff_pieces(before, after, Placement::Readable).blocks {
            writers.extend(&self.writers[kept..block.before.start as usize]);
            kept = block.before.end() as usize;
            let mut replaced = HashMap::<&[u8], usize>::default();
            for line in block.before.range().rev() {
                let text = content(before.get(line));
                self.removed.entry(text.into()).or_default().push(self.writers[line as usize]);
                *replaced.entry(text).or_default() += 1;
            }
            for line in block.after.range() {
                let text = content(after.get(line));
                // The same line with another line end is no new line.
                let is_same =
                    replaced.get_mut(text).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
                let earlier = self.removed.get_mut(text).filter(|_| restores || is_same).and_then(Vec::pop);
                writers.push(earlier.unwrap_or(writer));
            }
        }
        writers.extend(&self.writers[kept..]);
        text.clone_into(&mut self.text);
        (self.starts, self.writers) = (starts, writers);
    }
}
