//! Finds a save that the user made between a file tool's announcement and its write.

use super::Fragment;
use crate::replacement::{self, Replacement};

#[derive(Debug, PartialEq)]
pub(super) enum UnseenSave {
    /// What the file held after it.
    Text(String),
    /// There was one, but it cannot be told apart from the tool's change.
    Entangled,
}

/// `known` is the file at the announcement, and `reported` the text that the tool says it replaced.
pub(super) fn find(
    known: &[u8],
    written: &[u8],
    reported: Option<&str>,
    fragments: &[&Fragment],
) -> Option<UnseenSave> {
    // Hosts decode as UTF-8 and drop CRs, so only such text can be compared and rebuilt.
    let known = str::from_utf8(known).ok().filter(|text| !text.contains('\0'))?;
    let plain = |text: &str| text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let found = match reported {
        Some(text) => plain(text),
        None => match work_back(&plain(known), plain(str::from_utf8(written).ok()?), fragments)? {
            UnseenSave::Text(text) => text,
            UnseenSave::Entangled => return Some(UnseenSave::Entangled),
        },
    };
    if found.is_empty() || found == plain(known) || found.contains('\u{fffd}') {
        return None;
    }
    let bom = if known.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let ending = if known.matches("\r\n").count() * 2 > known.matches('\n').count() { "\r\n" } else { "\n" };
    Some(UnseenSave::Text(format!("{bom}{}", found.replace('\n', ending))))
}

/// Takes the fragments back out of what was written. A tool may match more loosely than its arguments
/// say, so that is trusted only if each fits in exactly one place on both sides.
fn work_back(known: &str, written: String, fragments: &[&Fragment]) -> Option<UnseenSave> {
    let parts: Vec<Replacement> = fragments.iter().map(|it| it.replacement()).collect::<Option<_>>()?;
    let undone = parts.chunks(1).rev().try_fold(written.clone().into_bytes(), |text, part| {
        replacement::only_place(known.as_bytes(), part[0].before.as_bytes())?;
        replacement::backwards(&text, part)
    });
    match undone.and_then(|bytes| String::from_utf8(bytes).ok()) {
        _ if parts.is_empty() => None,
        // Patching adds a final newline that the file lacked.
        Some(text) => (text.trim_end() != known.trim_end()).then_some(UnseenSave::Text(text)),
        // A patch's hunks are whole lines and apply once each, so what they add and remove must add up.
        None => {
            let are_hunks =
                parts.iter().all(|part| part.before.ends_with('\n') || part.after.ends_with('\n'));
            let gained = tally(parts.iter().map(|part| &*part.after).chain([known]));
            let kept = tally(parts.iter().map(|part| &*part.before).chain([written.as_str()]));
            (are_hunks && gained != kept).then_some(UnseenSave::Entangled)
        }
    }
}

/// How often each byte occurs, apart from white space, which patches match loosely.
fn tally<'a>(texts: impl Iterator<Item = &'a str>) -> [usize; 256] {
    let mut counts = [0; 256];
    for byte in texts.flat_map(str::bytes).filter(|byte| !byte.is_ascii_whitespace()) {
        counts[usize::from(byte)] += 1;
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_patch(known: &str, written: &str) -> Option<UnseenSave> {
        let hunk = Fragment { path: "a".into(), before: Some("x\n".into()), after: Some("y\n".into()) };
        find(known.as_bytes(), written.as_bytes(), None, &[&hunk])
    }

    #[test]
    fn a_patch_alone_is_no_save() {
        for (known, written) in
            [("x\nb\n", "y\nb\n"), ("x\nb", "y\nb\n"), ("x\nx\n", "y\nx\n"), ("x \nb\n", "y\nb\n")]
        {
            assert_eq!(after_patch(known, written), None, "{known:?}");
        }
    }

    #[test]
    fn a_save_is_rebuilt_or_else_flagged() {
        assert_eq!(
            after_patch("x\r\nb\r\n", "y\r\nmine\r\n"),
            Some(UnseenSave::Text("x\r\nmine\r\n".into()))
        );
        assert_eq!(after_patch("x\nx\nb\n", "y\nx\nmine\n"), Some(UnseenSave::Entangled));
    }
}
