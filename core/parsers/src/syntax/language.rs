//! Which grammar a file follows, by its name.

use crate::wire::{apply, wire};

#[apply(wire)]
#[derive(Copy, Eq, Hash)]
pub enum Language {
    /// A script or a module, with or without JSX.
    Js,
    Mjs,
    Cjs,
    Ts,
    Mts,
    Tsx,
    /// TypeScript declarations.
    Dts,
    Json,
    /// JSON with comments and trailing commas.
    Jsonc,
    Python,
    Rust,
    Toml,
    Yaml,
}

const JSONC_PREFIXES: &[&str] =
    &["tsconfig", "jsconfig", "api-extractor", ".eslintrc", ".oxlintrc", ".babelrc"];
const JSONC_NAMES: &[&str] = &[
    ".devcontainer.json",
    "babel.config.json",
    "cspell.json",
    "deno.json",
    "devcontainer.json",
    "language-configuration.json",
    "launchsettings.json",
    "nx.json",
    "pyrightconfig.json",
    "rush.json",
    "tsdoc.json",
    "tslint.json",
    "turbo.json",
    "typedoc.json",
];
const JSONC_FOLDERS: &[&str] = &[".vscode", ".devcontainer", ".zed"];

pub fn language_of(path: &str) -> Option<Language> {
    use Language::*;
    let path = path.to_ascii_lowercase();
    let mut parts = path.rsplit('/');
    let (name, folder) = (parts.next()?, parts.next().unwrap_or_default());
    let (stem, extension) = name.rsplit_once('.').unwrap_or(("", name));
    let allows_comments = JSONC_NAMES.contains(&name)
        || JSONC_FOLDERS.contains(&folder)
        || JSONC_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || name.starts_with("appsettings.");
    Some(match extension {
        _ if matches!(name, "cargo.lock" | "uv.lock" | "poetry.lock" | "pipfile") => Toml,
        _ if matches!(name, ".babelrc" | ".swcrc" | ".jshintrc" | "bun.lock") => Jsonc,
        _ if !name.contains('.') => return None,
        "js" | "jsx" => Js,
        "mjs" => Mjs,
        "cjs" => Cjs,
        "ts" | "mts" | "cts" if stem.ends_with(".d") => Dts,
        "ts" | "cts" => Ts,
        "mts" => Mts,
        "tsx" => Tsx,
        "json" if allows_comments => Jsonc,
        "json" | "webmanifest" | "ipynb" => Json,
        "jsonc" | "code-workspace" | "code-snippets" => Jsonc,
        "py" | "pyi" | "pyw" => Python,
        "rs" => Rust,
        "toml" => Toml,
        "yaml" | "yml" => Yaml,
        _ => return None,
    })
}
