//! Which paths are in view.

use crate::paths;
use crate::wire::{apply, wire};
use foldhash::HashMap;
use gix_ignore::glob::{Pattern, pattern::Case, wildmatch::Mode};

pub const IGNORE_FILE: &str = ".gitignore";
pub const TEMPORARY_PREFIX: &str = ".turnback-tmp-";

/// Ignored even with no ignore file. They rank lowest, so `!venv/` brings one back into view.
const DEPENDENCY_FOLDERS: &str = "node_modules/\nbower_components/\n.pnpm-store/\n.venv/\nvenv/\n.tox/\n\
    __pycache__/\n.mypy_cache/\n.pytest_cache/\n.ruff_cache/\n.gradle/\n.terraform/\n.hg/\n.svn/\n.jj/\n";

#[apply(wire)]
#[derive(Copy)]
pub enum Visibility {
    Visible,
    /// An ignored file: in view only while it is small text.
    Ignored,
    Hidden,
}

pub struct IgnoreRules {
    /// Below every `.gitignore` in rank.
    general: Vec<Pattern>,
    by_folder: HashMap<String, Vec<Pattern>>,
    case: Case,
}

fn parse(bytes: &[u8]) -> Vec<Pattern> {
    gix_ignore::parse(bytes, false).map(|(pattern, ..)| pattern).collect()
}

impl IgnoreRules {
    /// `excludes` is the text of the user's and the repository's exclude files, in that order.
    pub fn new(excludes: &[u8], fold_case: bool) -> IgnoreRules {
        IgnoreRules {
            general: [parse(DEPENDENCY_FOLDERS.as_bytes()), parse(excludes)].concat(),
            by_folder: HashMap::default(),
            case: if fold_case { Case::Fold } else { Case::Sensitive },
        }
    }

    pub fn set(&mut self, folder: &str, gitignore: &[u8]) {
        self.by_folder.insert(folder.to_owned(), parse(gitignore));
    }

    /// For a path whose folder is in view, once the rules of every folder above it are set.
    pub fn visibility(&self, path: &str, is_folder: bool) -> Visibility {
        let name = paths::name(path);
        if paths::is_git_data(name) || name.starts_with(TEMPORARY_PREFIX) {
            return Visibility::Hidden;
        }
        let ignored = paths::ancestors(path)
            .chain([""])
            .filter_map(|folder| {
                Some((self.by_folder.get(folder)?, path[folder.len()..].trim_start_matches('/')))
            })
            .chain([(&self.general, path)])
            .find_map(|(patterns, relative)| self.last_match(patterns, relative, is_folder));
        match ignored {
            Some(true) if is_folder => Visibility::Hidden,
            Some(true) => Visibility::Ignored,
            _ => Visibility::Visible,
        }
    }

    fn last_match(&self, patterns: &[Pattern], path: &str, is_folder: bool) -> Option<bool> {
        let name_start = path.rfind('/').map(|slash| slash + 1);
        let mode = Mode::NO_MATCH_SLASH_LITERAL;
        patterns
            .iter()
            .rfind(|rule| {
                rule.matches_repo_relative_path(path.into(), name_start, Some(is_folder), self.case, mode)
            })
            .map(|rule| !rule.is_negative())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearer_rules_win() {
        let mut rules = IgnoreRules::new(b"*.swp\n", false);
        rules.set("", b"\xef\xbb\xbf*.log\r\n/dist/\r\n!venv/\r\n");
        rules.set("a", b"!keep.log\n/local\n");
        assert_eq!(rules.visibility("a/x.log", false), Visibility::Ignored);
        assert_eq!(rules.visibility("a/keep.log", false), Visibility::Visible);
        assert_eq!(rules.visibility("a/local", true), Visibility::Hidden);
        assert_eq!(rules.visibility("a/b/local", true), Visibility::Visible);
        assert_eq!(rules.visibility("dist", true), Visibility::Hidden);
        assert_eq!(rules.visibility("dist", false), Visibility::Visible);
        assert_eq!(rules.visibility("a/node_modules", true), Visibility::Hidden);
        assert_eq!(rules.visibility("venv", true), Visibility::Visible);
        assert_eq!(rules.visibility("x.swp", false), Visibility::Ignored);
        assert_eq!(rules.visibility("sub/.git", false), Visibility::Hidden);
    }

    #[test]
    fn case_folds_only_where_the_file_system_does() {
        assert_eq!(IgnoreRules::new(b"build/\n", true).visibility("Build", true), Visibility::Hidden);
        assert_eq!(IgnoreRules::new(b"build/\n", false).visibility("Build", true), Visibility::Visible);
    }
}
