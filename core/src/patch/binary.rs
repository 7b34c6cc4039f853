//! The body of a `GIT binary patch`: each side whole, deflated, in git's base 85.

const DIGITS: &[u8; 85] =
    b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
/// A line starts with the letter for its length.
const LENGTHS: &[u8] = DIGITS.split_at(62).0.split_at(10).1;

pub fn push_binary(patch: &mut Vec<u8>, before: &[u8], after: &[u8]) {
    patch.extend_from_slice(b"GIT binary patch\n");
    for side in [after, before] {
        patch.extend_from_slice(format!("literal {}\n", side.len()).as_bytes());
        for line in miniz_oxide::deflate::compress_to_vec_zlib(side, 1).chunks(LENGTHS.len()) {
            patch.push(LENGTHS[line.len() - 1]);
            for group in line.chunks(4) {
                let value =
                    u32::from_be_bytes([0, 1, 2, 3].map(|index| group.get(index).copied().unwrap_or(0)));
                patch.extend([4, 3, 2, 1, 0].map(|place| DIGITS[(value / 85u32.pow(place) % 85) as usize]));
            }
            patch.push(b'\n');
        }
        patch.push(b'\n');
    }
}
