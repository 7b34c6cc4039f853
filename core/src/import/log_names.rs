//! Which files of a folder are logs.

/// DSH writes a session's log in a newer format beside the older ones. The highest rank is the newest.
fn dsh_rank(name: &str) -> Option<(u32, bool)> {
    let plain = name.strip_suffix(".zstd");
    let version = match plain.unwrap_or(name).strip_prefix("session")?.strip_suffix(".jsonl")? {
        "" => 0,
        version => version.strip_prefix(".v")?.parse().ok()?,
    };
    Some((version, plain.is_some()))
}

pub fn logs_among(mut names: Vec<String>) -> Vec<String> {
    let newest = names.iter().filter_map(|name| dsh_rank(name)).max();
    let is_log =
        |name: &str| [".jsonl", ".jsonl.zst", ".jsonl.zstd"].iter().any(|ending| name.ends_with(ending));
    names.retain(|name| is_log(name) && dsh_rank(name).is_none_or(|rank| Some(rank) == newest));
    names
}
