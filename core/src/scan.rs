//! Byte scans, sixteen bytes at a step.

use wide::u8x16;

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
    let same = strides.take_while(same_stride).count() * STRIDE;
    let rest = a[..a.len() - same].iter().rev().zip(b[..b.len() - same].iter().rev());
    same + rest.take_while(|(a, b)| a == b).count()
}

/// `a == b`, which on wasm would compare a byte at a time.
#[inline]
pub fn equal(a: &[u8], b: &[u8]) -> bool {
    a.len() == b.len() && common_prefix(a, b) == a.len()
}

/// Appends the offset after each line feed.
pub fn push_line_ends(bytes: &[u8], ends: &mut Vec<u32>) {
    let (strides, rest) = bytes.as_chunks();
    let mut offset = 1;
    for stride in strides {
        let masks = vectors(stride).map(|lanes| u64::from(lanes.simd_eq(u8x16::splat(b'\n')).to_bitmask()));
        let mut found = masks[0] | masks[1] << 16 | masks[2] << 32 | masks[3] << 48;
        while found != 0 {
            ends.push(offset + found.trailing_zeros());
            found &= found - 1;
        }
        offset += STRIDE as u32;
    }
    ends.extend(rest.iter().zip(offset..).filter(|(byte, _)| **byte == b'\n').map(|(_, end)| end));
}
