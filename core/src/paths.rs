//! Paths as the record spells them: relative to the root with `/`, or absolute if they lie outside it.
//! Absolute paths always begin with `/`, as in `/D:/notes`, so that no name in the root looks like one.

pub use crate::secrets::is_private_by_name;

/// The folder that holds `path`; the root is the empty string.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// The folders above `path`, nearest first, without the root, a drive or a network share.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| Some(parent(folder)))
        .take_while(|folder| !is_top(folder))
}

fn is_top(folder: &str) -> bool {
    let is_share = folder.strip_prefix("//").is_some_and(|rest| rest.matches('/').count() < 2);
    folder.is_empty() || is_share || matches!(folder.as_bytes(), [b'/', _, b':'])
}

pub fn is_outside(path: &str) -> bool {
    path.starts_with('/')
}

/// Sorts paths as a tree lists them: folders before files, each by name.
pub fn tree_order(path: &str) -> String {
    let folders: String =
        path.split('/').take(path.matches('/').count()).flat_map(|folder| ["\u{1}", folder, "\0"]).collect();
    (folders + name(path)).to_lowercase()
}

/// For a path as a tool spelled it, on any system.
pub fn is_native_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..])
}

/// Whether `path` is `folder` or lies under it.
pub fn is_within(path: &str, folder: &str) -> bool {
    if folder.is_empty() {
        return !is_outside(path);
    }
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether `path` is in a repository's own data, in any spelling that some file system accepts for it.
pub fn is_git_data(path: &str) -> bool {
    path.split('/').any(|name| name.trim_end_matches(['.', ' ']).eq_ignore_ascii_case(".git"))
}

/// As a shell matches: a wildcard takes no leading dot, and `{a,b}` is either.
pub fn matches_glob(pattern: &str, path: &str) -> bool {
    use gix_ignore::glob::wildmatch;
    /// Each doubles the work, at least.
    const MAX_BRACES: usize = 4;
    let braces = pattern.split_once('{').and_then(|(start, rest)| Some((start, rest.split_once('}')?)));
    match braces.filter(|_| pattern.matches('{').count() <= MAX_BRACES) {
        Some((start, (choices, end))) => {
            choices.split(',').any(|it| matches_glob(&[start, it, end].concat(), path))
        }
        None if path.starts_with('.') && !pattern.starts_with('.') => false,
        None => wildmatch(pattern.into(), path.into(), wildmatch::Mode::NO_MATCH_SLASH_LITERAL),
    }
}

/// The record's spelling of an absolute path with its links resolved. Windows paths may use either
/// separator and any case.
pub fn from_native(root: &str, path: &str, windows: bool) -> String {
    let spell = |native: &str| match native.strip_prefix(r"\\?\") {
        _ if !windows => native.to_owned(),
        Some(long) => long.strip_prefix(r"UNC\").map_or(long.to_owned(), |share| format!("//{share}")),
        None => native.to_owned(),
    };
    let slashed = |native: &str| if windows { spell(native).replace('\\', "/") } else { spell(native) };
    let (root, path) = (slashed(root), slashed(path));
    let root = root.trim_end_matches('/');
    let same = |start: &str| start == root || (windows && start.to_lowercase() == root.to_lowercase());
    match path.split_at_checked(root.len()) {
        Some((start, rest)) if same(start) && (rest.is_empty() || rest.starts_with('/')) => {
            rest.trim_start_matches('/').to_owned()
        }
        _ if is_outside(&path) => path,
        _ => format!("/{path}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spells_native_paths() {
        assert_eq!(from_native("/p", "/p/a\\b", false), "a\\b");
        assert_eq!(from_native("/p", "/project/a", false), "/project/a");
        assert_eq!(from_native("/p", "/P/a", false), "/P/a");
        assert_eq!(from_native("/", "/a", false), "a");
        assert_eq!(from_native(r"C:\Work\Ü", r"c:\work\ü\Src\a.ts", true), "Src/a.ts");
        assert_eq!(from_native(r"C:\", r"\\?\C:\a", true), "a");
        assert_eq!(from_native(r"C:\p", r"D:\p\a", true), "/D:/p/a");
        assert_eq!(from_native(r"\\host\share\p", r"\\?\UNC\host\share\p\a", true), "a");
    }

    #[test]
    fn drives_and_shares_are_absolute() {
        assert!(["/a", r"C:\a", "c:/a", r"\\host\share\a"].into_iter().all(is_native_absolute));
        assert!(!["a", "c:", "c:a", "1:/a", ""].into_iter().any(is_native_absolute));
    }

    #[test]
    fn ancestors_stop_below_the_top() {
        let above = |path| ancestors(path).collect::<Vec<_>>();
        assert_eq!(above("a/b/c"), ["a/b", "a"]);
        assert_eq!(above("/tmp/a"), ["/tmp"]);
        assert_eq!(above("/D:/p/a"), ["/D:/p"]);
        assert_eq!(above("//host/share/p/a"), ["//host/share/p"]);
    }

    #[test]
    fn knows_git_data() {
        assert!(is_git_data("sub/.GIT./config") && !is_git_data(".github/a"));
    }
}
