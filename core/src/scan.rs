//! Byte scans, sixteen bytes at a step.

use crate::text::Units;
use wide::{bytemuck::cast, u8x16, u16x8};

const LANES: usize = 16;
const STRIDE: usize = 4 * LANES;

#[inline(always)]
fn vectors(stride: &[u8; STRIDE]) -> [u8x16; 4] {
    let lanes = stride.as_chunks::<LANES>().0;
    [0, 1, 2, 3].map(|index| u8x16::new(lanes[index]))
}

#[inline(always)]
fn same_stride((a, b): &(&[u8; STRIDE], &[u8; STRIDE])) -> bool {
    let (a, b) = (vectors(a), vectors(b));
    (a[0].simd_eq(b[0]) & a[1].simd_eq(b[1]) & a[2].simd_eq(b[2]) & a[3].simd_eq(b[3])).all()
}

/// How many bytes the two share at their start.
#[inline]
pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let mut same = a.as_chunks().0.iter().zip(b.as_chunks().0).take_while(same_stride).count() * STRIDE;
    for (a, b) in a[same..].as_chunks().0.iter().zip(b[same..].as_chunks().0) {
        let lanes = u8x16::new(*a).simd_eq(u8x16::new(*b)).to_bitmask().trailing_ones() as usize;
        same += lanes;
        if lanes < LANES {
            return same;
        }
    }
    same + a[same..].iter().zip(&b[same..]).take_while(|(a, b)| a == b).count()
}

/// How many bytes the two share at their end.
pub fn common_suffix(a: &[u8], b: &[u8]) -> usize {
    let strides = a.as_rchunks().1.iter().rev().zip(b.as_rchunks().1.iter().rev());
    let mut same = strides.take_while(same_stride).count() * STRIDE;
    let (a, b) = (&a[..a.len() - same], &b[..b.len() - same]);
    let mut compared = 0;
    for (a, b) in a.as_rchunks().1.iter().rev().zip(b.as_rchunks().1.iter().rev()) {
        let lanes = (u8x16::new(*a).simd_eq(u8x16::new(*b)).to_bitmask() as u16).leading_ones() as usize;
        same += lanes;
        if lanes < LANES {
            return same;
        }
        compared += LANES;
    }
    same + a.iter().rev().zip(b.iter().rev()).skip(compared).take_while(|(a, b)| a == b).count()
}

/// `a == b`, which on wasm would compare a byte at a time.
#[inline]
pub fn equal(a: &[u8], b: &[u8]) -> bool {
    if a.len() != b.len() {
        return false;
    }
    // Two reads that may overlap cover a short piece.
    fn ends<const N: usize>(bytes: &[u8]) -> Option<([u8; N], [u8; N])> {
        Some((*bytes.first_chunk()?, *bytes.last_chunk()?))
    }
    match a.len() {
        0..4 => a.iter().zip(b).all(|(a, b)| a == b),
        4..8 => ends::<4>(a) == ends(b),
        8..LANES => ends::<8>(a) == ends(b),
        _ => {
            let same = |(a, b): (&[u8; LANES], &[u8; LANES])| u8x16::new(*a).simd_eq(u8x16::new(*b)).all();
            a.last_chunk().zip(b.last_chunk()).is_some_and(same)
                && a.as_chunks().0.iter().zip(b.as_chunks().0).all(same)
        }
    }
}

/// Calls `visit` with each stride's offset, and a bit set for the first byte of each line feed in it.
#[inline(always)]
fn find_line_feeds(bytes: &[u8], units: Units, mut visit: impl FnMut(u32, u64)) {
    let (strides, rest) = bytes.as_chunks();
    let mut last = [b' '; STRIDE];
    last[..rest.len()].copy_from_slice(rest);
    let wide_feed =
        u16x8::splat(u16::from_ne_bytes(if units == Units::Utf16Be { *b"\0\n" } else { *b"\n\0" }));
    for (index, stride) in strides.iter().chain([&last]).enumerate() {
        let masks = if units == Units::Bytes {
            vectors(stride).map(|lanes| lanes.simd_eq(u8x16::splat(b'\n')).to_bitmask())
        } else {
            vectors(stride).map(|lanes| {
                cast::<_, u8x16>(wide_feed.simd_eq(cast::<_, u16x8>(lanes))).to_bitmask() & 0x5555
            })
        };
        let found = u64::from(masks[0] | masks[1] << 16) | u64::from(masks[2] | masks[3] << 16) << 32;
        visit((index * STRIDE) as u32, found);
    }
}

pub fn count_line_feeds(bytes: &[u8], units: Units) -> u32 {
    let mut count = 0;
    find_line_feeds(bytes, units, |_, found| count += found.count_ones());
    count
}

/// Appends the offset after each line feed.
pub fn push_line_ends(bytes: &[u8], units: Units, ends: &mut Vec<u32>) {
    let width = units.lf().len() as u32;
    find_line_feeds(bytes, units, |offset, mut found| {
        while found != 0 {
            ends.push(offset + width + found.trailing_zeros());
            found &= found - 1;
        }
    });
}
