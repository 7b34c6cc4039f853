//! Whether a path names source, worked out from its spelling.

use super::UNKNOWN;

const SCRATCH_FOLDERS: &[&str] = &[
    ".cache",
    ".git",
    ".next",
    ".nuxt",
    ".pytest_cache",
    ".tmp",
    ".turbo",
    ".venv",
    "__pycache__",
    "build",
    "coverage",
    "dist",
    "logs",
    "node_modules",
    "out",
    "output",
    "target",
    "temp",
    "tmp",
    "venv",
];
const SCRATCH_ENDINGS: &[&str] = &[".log", ".tmp", ".out", ".err", ".pid", ".bak"];

/// Stands for any fresh temporary path. It lies under no root.
pub const TEMPORARY: &str = "/dev/temporary";

pub enum Place {
    /// With the path from the root, if all of it is known.
    Source(Option<String>),
    /// A build or temporary file, or one outside the workspace.
    Elsewhere,
    Unknown,
}

/// An absolute path with `/` and no `.` or `..`, unless its start is unknown.
pub fn resolve(cwd: &str, path: &str) -> String {
    let path = path.replace('\\', "/");
    let is_absolute = path.starts_with(['/', UNKNOWN]) || path.get(1..3) == Some(":/");
    let whole = if is_absolute { path } else { format!("{cwd}/{path}") };
    let mut parts = whole.split('/');
    let mut kept = vec![parts.next().unwrap_or_default()];
    for part in parts {
        match part {
            "" | "." => {}
            ".." if kept.len() > 1 => drop(kept.pop()),
            ".." => {}
            _ => kept.push(part),
        }
    }
    kept.join("/")
}

/// The same, but a closing `/` stays, since it leads through a link.
pub fn resolve_target(cwd: &str, path: &str) -> String {
    let resolved = resolve(cwd, path);
    let is_entered = path == "." || path.ends_with('/') || path.ends_with("/.");
    if is_entered { resolved + "/" } else { resolved }
}

/// Both paths come from `resolve`.
pub fn place_of(path: &str, root: &str) -> Place {
    let inside = path.strip_prefix(root).filter(|rest| rest.is_empty() || rest.starts_with('/'));
    match inside {
        _ if is_scratch(inside.unwrap_or(path)) => Place::Elsewhere,
        None if path.starts_with(UNKNOWN) => Place::Unknown,
        None => Place::Elsewhere,
        Some(rest) => Place::Source(rest.get(1..).filter(|rest| !rest.contains(UNKNOWN)).map(String::from)),
    }
}

fn is_scratch(path: &str) -> bool {
    // `src/build` and `src/output` hold source.
    let mut parts = path.split('/').take_while(|part| *part != "src");
    parts.any(|part| SCRATCH_FOLDERS.contains(&part)) || SCRATCH_ENDINGS.iter().any(|end| path.ends_with(end))
}
