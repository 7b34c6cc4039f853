//! The whole table of common subsequence lengths, 64 cells to an operation. Its cost depends only on the
//! sides' lengths, so it suits many changes among few distinct lines.
//!
//! `old` is cut into strips, and only the carries between strips are kept. The way back recomputes one
//! strip at a time.

use super::Match;

const WORDS: usize = 4;
const WIDTH: usize = WORDS * 64;

/// A bit for each id of a strip. In a row of the table, a clear bit marks where the length grows.
type Bits = [u64; WORDS];

pub fn steps(old: usize, new: usize) -> u64 {
    (old.div_ceil(WIDTH) * WORDS) as u64 * new as u64
}

pub struct Dense {
    /// For each id, its entry in `masks`. Entry 0 is empty, for the ids that the strip lacks.
    entries: Vec<u16>,
    masks: Vec<Bits>,
}

impl Dense {
    pub fn new(ids: usize) -> Self {
        Self { entries: vec![0; ids], masks: vec![[0; WORDS]; WIDTH + 1] }
    }

    pub fn matches(&mut self, old: &[u32], new: &[u32]) -> Vec<Match> {
        let mut carries = vec![vec![0; new.len()]];
        for strip in old.chunks(WIDTH).take(old.len().div_ceil(WIDTH).saturating_sub(1)) {
            let mut out = vec![0; new.len()];
            self.sweep(strip, new, &carries[carries.len() - 1], &mut out, |_, carry| carry);
            carries.push(out);
        }

        let mut found = Vec::new();
        let mut rows = vec![[0; WORDS]; new.len()];
        let mut y = new.len();
        for (number, (strip, carries)) in old.chunks(WIDTH).zip(&carries).enumerate().rev() {
            self.sweep(strip, &new[..y], carries, &mut rows, |row, _| row);
            let mut x = strip.len();
            while x > 0 && y > 0 {
                if strip[x - 1] == new[y - 1] {
                    (x, y) = (x - 1, y - 1);
                    found.push(Match { old: (number * WIDTH + x) as u32, new: y as u32, count: 1 });
                } else if rows[y - 1][(x - 1) / 64] >> ((x - 1) % 64) & 1 == 1 {
                    x -= 1;
                } else {
                    y -= 1;
                }
            }
        }
        found.reverse();
        found
    }

    /// Computes a strip's row and carry for each id of `new`, and keeps what `keep` makes of them.
    fn sweep<T>(
        &mut self,
        strip: &[u32],
        new: &[u32],
        carries: &[u8],
        out: &mut [T],
        keep: impl Fn(Bits, u8) -> T,
    ) {
        for (bit, &id) in strip.iter().enumerate() {
            let entry = &mut self.entries[id as usize];
            if *entry == 0 {
                *entry = bit as u16 + 1;
            }
            self.masks[usize::from(*entry)][bit / 64] |= 1 << (bit % 64);
        }
        let mut row = [u64::MAX; WORDS];
        for ((&id, &carry), out) in new.iter().zip(carries).zip(out) {
            let mut carry = u64::from(carry);
            for (word, mask) in row.iter_mut().zip(self.masks[usize::from(self.entries[id as usize])]) {
                let hits = *word & mask;
                let sum = word.wrapping_add(hits).wrapping_add(carry);
                carry = (hits | *word & !sum) >> 63;
                *word = sum | *word ^ hits;
            }
            *out = keep(row, carry as u8);
        }
        strip.iter().for_each(|&id| self.entries[id as usize] = 0);
        self.masks[..=strip.len()].fill([0; WORDS]);
    }
}
