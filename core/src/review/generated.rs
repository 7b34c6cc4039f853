//! Files that a tool writes and nobody reads line by line.

use crate::paths;

const NAMES: [&str; 8] = [
    "package-lock.json",
    "npm-shrinkwrap.json",
    "pnpm-lock.yaml",
    "packages.lock.json",
    "go.sum",
    "go.work.sum",
    "Package.resolved",
    ".terraform.lock.hcl",
];
const ENDINGS: [&str; 16] = [
    ".lock",
    ".lockb",
    ".lockfile",
    ".min.js",
    ".min.css",
    ".js.map",
    ".mjs.map",
    ".css.map",
    ".ts.map",
    ".pb.go",
    ".pb.cc",
    ".pb.h",
    "_pb2.py",
    "_pb2_grpc.py",
    ".g.dart",
    ".designer.cs",
];
/// Generators say so in a comment at the top.
const HEAD_LINES: usize = 5;
const HEAD_BYTES: usize = 1000;

pub fn has_generated_name(path: &str) -> bool {
    let name = paths::name(path);
    NAMES.contains(&name)
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
        || name.contains(".generated.")
        || paths::ancestors(path).any(|folder| paths::name(folder) == "__generated__")
}

pub fn has_generated_mark(bytes: &[u8]) -> bool {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]);
    let is_comment = |line: &&str| line.trim_start().starts_with(['/', '#', '*', '<', '-', ';']);
    head.lines().take(HEAD_LINES).filter(is_comment).any(|line| {
        line.contains("@generated")
            || (line.contains("DO NOT EDIT") && line.to_ascii_lowercase().contains("generated"))
    })
}
