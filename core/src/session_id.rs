//! Sessions' ids are long, so people are shown their end. Some begin with a date.

const SHORT_BYTES: usize = 8;
/// Fewer characters than this could be a slip of the hand.
const MIN_TYPED_BYTES: usize = 4;

pub fn short(id: &str) -> &str {
    &id[id.ceil_char_boundary(id.len().saturating_sub(SHORT_BYTES))..]
}

/// The id that is `typed`, or else the only one that ends or begins so.
pub fn resolve<'a>(typed: &str, ids: impl IntoIterator<Item = &'a str>) -> Result<Option<&'a str>, String> {
    let is_part = |id: &str| typed.len() >= MIN_TYPED_BYTES && (id.ends_with(typed) || id.starts_with(typed));
    let mut fitting: Vec<&str> = ids.into_iter().filter(|id| *id == typed || is_part(id)).collect();
    fitting.sort_by_key(|id| (id.len(), *id));
    fitting.dedup();
    match fitting[..] {
        [first, second, ..] if first != typed => {
            Err(format!("{typed} fits more than one session: {first}, {second}."))
        }
        _ => Ok(fitting.first().copied()),
    }
}
