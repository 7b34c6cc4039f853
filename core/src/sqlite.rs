//! SQLite's files: which belong together, and what they hold between them.

pub const HEADER: &[u8] = b"SQLite format 3\0";
pub const LOG: &str = "-wal";
pub const LOG_INDEX: &str = "-shm";
pub const JOURNAL: &str = "-journal";

const LOG_HEADER_BYTES: usize = 32;
const FRAME_HEADER_BYTES: usize = 24;

/// The database that a file of this name would belong to: itself, unless it is named like a sidecar.
pub fn database_of(path: &str) -> &str {
    [LOG, LOG_INDEX, JOURNAL].iter().find_map(|ending| path.strip_suffix(ending)).unwrap_or(path)
}

pub fn files_of(database: &str) -> [String; 4] {
    ["", LOG, JOURNAL, LOG_INDEX].map(|ending| format!("{database}{ending}"))
}

pub fn is_database(bytes: &[u8]) -> bool {
    bytes.starts_with(HEADER)
}

/// The database as a checkpoint would leave it: with every transaction that its write-ahead log commits.
pub fn checkpointed(database: &[u8], log: &[u8]) -> Vec<u8> {
    let mut result = database.to_vec();
    let Some((header, frames)) = log.split_at_checked(LOG_HEADER_BYTES) else { return result };
    let number = |bytes: &[u8], at: usize| u32::from_be_bytes([0, 1, 2, 3].map(|byte| bytes[at + byte]));
    let page_bytes = number(header, 8) as usize;
    if !(512..=65_536).contains(&page_bytes) {
        return result;
    }
    let word = if header[3] & 1 == 1 { u32::from_be_bytes } else { u32::from_le_bytes };
    let add = |sum: [u32; 2], bytes: &[u8]| {
        bytes.as_chunks::<4>().0.as_chunks::<2>().0.iter().fold(sum, |[first, second], [one, other]| {
            let first = first.wrapping_add(word(*one)).wrapping_add(second);
            [first, second.wrapping_add(word(*other)).wrapping_add(first)]
        })
    };
    let (mut sum, mut pages) = (add([0, 0], &header[..24]), Vec::new());
    for frame in frames.chunks_exact(FRAME_HEADER_BYTES + page_bytes) {
        let page = &frame[FRAME_HEADER_BYTES..];
        sum = add(add(sum, &frame[..8]), page);
        // A log is reused from its start, and the frames of its earlier life have other salts.
        let size = (number(frame, 4) as usize).saturating_mul(page_bytes);
        if frame[8..16] != header[16..24]
            || sum != [number(frame, 16), number(frame, 20)]
            || size > database.len() + log.len()
        {
            break;
        }
        pages.push(((number(frame, 0) as usize).wrapping_sub(1), page));
        if size > 0 {
            result.resize(size, 0);
            for (index, page) in pages.drain(..) {
                result
                    .chunks_exact_mut(page_bytes)
                    .nth(index)
                    .into_iter()
                    .for_each(|it| it.copy_from_slice(page));
            }
        }
    }
    result
}
