//! Git's quoting of paths. In a path, the character U+10FE00 + byte stands for a byte that is not UTF-8.

use std::fmt::Write;

const RAW_BYTES: u32 = 0x10_fe00;
const ESCAPES: [(u8, u8); 9] = [
    (7, b'a'),
    (8, b'b'),
    (9, b't'),
    (10, b'n'),
    (11, b'v'),
    (12, b'f'),
    (13, b'r'),
    (b'"', b'"'),
    (b'\\', b'\\'),
];

fn bytes_of(path: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(path.len());
    for character in path.chars() {
        match u8::try_from(u32::from(character).wrapping_sub(RAW_BYTES)) {
            Ok(byte) => bytes.push(byte),
            Err(_) => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    bytes
}

fn path_of(bytes: &[u8]) -> String {
    let raw = |byte: &u8| char::from_u32(RAW_BYTES + u32::from(*byte));
    bytes
        .utf8_chunks()
        .flat_map(|chunk| chunk.valid().chars().chain(chunk.invalid().iter().filter_map(raw)))
        .collect()
}

pub fn quote(prefix: &str, path: &str) -> String {
    let mut name = String::from(prefix);
    for byte in bytes_of(path) {
        match ESCAPES.iter().find(|escape| escape.0 == byte) {
            Some(&(_, letter)) => name.extend(['\\', letter.into()]),
            None if (b' '..=b'~').contains(&byte) => name.push(byte.into()),
            None => write!(name, "\\{byte:03o}").expect("a String takes every write"),
        }
    }
    if name.contains('\\') { format!("\"{name}\"") } else { name }
}

/// Reads a quoted name from the start of `text`, and gives it with what follows.
pub fn unquote(text: &str) -> Option<(String, &str)> {
    let mut rest = text.strip_prefix('"')?.as_bytes();
    let mut name = Vec::new();
    loop {
        let (byte, length) = match *rest {
            [] => return None,
            [b'"', ..] => return Some((path_of(&name), &text[text.len() - rest.len() + 1..])),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                ((a & 7) << 6 | (b & 7) << 3 | c & 7, 4)
            }
            [b'\\', letter, ..] => (ESCAPES.iter().find(|escape| escape.1 == letter)?.0, 2),
            [byte, ..] => (byte, 1),
        };
        name.push(byte);
        rest = &rest[length..];
    }
}
