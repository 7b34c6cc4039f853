//! What kind of path each one is. Ignore rules decide what is shown and what is private, not what is safe.

use crate::history::UncapturedReason;
use crate::paths;
use foldhash::HashMap;
use gix_ignore::glob::{Pattern, pattern::Case, wildmatch::Mode};

pub const IGNORE_FILE: &str = ".gitignore";
pub const TEMPORARY_PREFIX: &str = ".turnback-tmp-";
/// A folder that holds one of these can be made again, whatever it is called.
pub const REBUILDABLE_MARKERS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

const VERSION_CONTROL_FOLDERS: [&str; 5] = [".hg", ".svn", ".jj", ".sl", ".bzr"];
/// Rebuildable even with no ignore file, unless a rule such as `!venv/` names them.
const DEPENDENCY_FOLDERS: [&str; 12] = [
    "node_modules",
    "bower_components",
    ".pnpm-store",
    ".venv",
    "venv",
    ".tox",
    "__pycache__",
    ".mypy_cache",
    ".pytest_cache",
    ".ruff_cache",
    ".gradle",
    ".terraform",
];
/// Rebuildable where they are ignored. `out`, `bin` and `tmp` often hold someone's only copy, so they are not here.
const BUILD_FOLDERS: &str = "target dist build _build obj coverage htmlcov vendor Pods DerivedData dist-newstyle \
    elm-stuff zig-out .zig-cache .build .next .nuxt .output .svelte-kit .astro .angular .turbo .nx .vite .parcel-cache \
    .docusaurus .dart_tool .stack-work .nyc_output .nox .eggs";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Not ignored, or tracked by git.
    Source,
    /// An ignored file in a folder of source.
    Ignored,
    /// An ignored folder, or anything in one.
    InIgnoredFolder,
    /// Known by name alone, and never entered.
    Opaque(UncapturedReason),
    /// Turnback's own, or excluded by the user.
    Hidden,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Visibility {
    pub kind: Kind,
    /// Even source is, where the rules of a repository around its own ignore it.
    pub is_private: bool,
}

impl Visibility {
    pub const SOURCE: Visibility = Visibility { kind: Kind::Source, is_private: false };

    pub fn is_ignored(self) -> bool {
        self.kind != Kind::Source
    }

    /// Of a folder: whether scans go into it.
    pub fn is_entered(self) -> bool {
        matches!(self.kind, Kind::Source | Kind::InIgnoredFolder)
    }
}

/// What a folder holds that bears on its kind.
#[derive(Clone, Copy, Default)]
pub struct Contents {
    pub is_repository_data: bool,
    pub is_linked_worktree: bool,
    /// It is a work tree, or a session began in it, so the rules of the folders above stop here.
    pub is_edge: bool,
    pub is_marked_rebuildable: bool,
}

/// A path's place under the rules, from which that of each path inside it follows.
#[derive(Clone, Copy)]
pub struct Place {
    /// Whatever git tracks.
    by_rules: Kind,
    is_private: bool,
    /// The length of the path of the folder at which the rules begin.
    edge: usize,
}

impl Place {
    pub const ROOT: Place = Place { by_rules: Kind::Source, is_private: false, edge: 0 };

    /// `is_tracked` tells whether git tracks the path or, of a folder, anything under it.
    pub fn visibility(self, is_tracked: impl FnOnce() -> bool) -> Visibility {
        let yields_to_git = matches!(
            self.by_rules,
            Kind::Ignored | Kind::InIgnoredFolder | Kind::Opaque(UncapturedReason::Rebuildable)
        );
        match yields_to_git && is_tracked() {
            true => Visibility::SOURCE,
            false => Visibility {
                kind: self.by_rules,
                is_private: self.is_private || self.by_rules != Kind::Source,
            },
        }
    }
}

pub struct IgnoreRules {
    /// The user's own for git, which rank lowest in every repository.
    general: Vec<Pattern>,
    /// The user's own for Turnback.
    excluded: Vec<Pattern>,
    by_folder: HashMap<String, Vec<Pattern>>,
    case: Case,
}

fn parse(bytes: &[u8]) -> Vec<Pattern> {
    gix_ignore::parse(bytes, false).map(|(pattern, ..)| pattern).collect()
}

/// For `git ls-files --exclude`.
pub fn dependency_folders() -> impl Iterator<Item = &'static str> {
    DEPENDENCY_FOLDERS.into_iter()
}

impl IgnoreRules {
    pub fn new(general: &[u8], excluded: &[u8], fold_case: bool) -> IgnoreRules {
        let case = if fold_case { Case::Fold } else { Case::Sensitive };
        IgnoreRules {
            general: parse(general),
            excluded: parse(excluded),
            by_folder: HashMap::default(),
            case,
        }
    }

    /// The texts of a folder's rules, the weakest first.
    pub fn set(&mut self, folder: &str, texts: &[Vec<u8>]) {
        self.by_folder.insert(folder.to_owned(), texts.iter().flat_map(|text| parse(text)).collect());
    }

    /// Whether the user's patterns leave out the path itself, whatever they say of the folders above it.
    pub fn excludes(&self, path: &str, is_folder: bool) -> bool {
        self.last_match(&self.excluded, path, is_folder).is_some_and(|rule| !rule.is_negative())
    }

    /// Call it once the rules of every folder above the path are set. A folder comes with its `contents`.
    pub fn place(&self, path: &str, contents: Option<Contents>, parent: Place) -> Place {
        use UncapturedReason::{Rebuildable, Repository, Worktree};
        let (name, is_folder, holds) = (paths::name(path), contents.is_some(), contents.unwrap_or_default());
        let rule = || self.rule_for(path, is_folder, |folder| folder.len() >= parent.edge);
        let is_wanted =
            || rule().is_some_and(|rule| rule.is_negative() && rule.text.ends_with(name.as_bytes()));
        let is_ignored = || parent.by_rules != Kind::Source || rule().is_some_and(|rule| !rule.is_negative());
        let by_rules = match parent.by_rules {
            _ if name.starts_with(TEMPORARY_PREFIX) || self.excludes(path, is_folder) => Kind::Hidden,
            closed @ (Kind::Hidden | Kind::Opaque(Repository | Worktree)) => closed,
            _ if is_folder
                && (holds.is_repository_data
                    || paths::is_git_data(name)
                    || VERSION_CONTROL_FOLDERS.contains(&name)) =>
            {
                Kind::Opaque(Repository)
            }
            _ if holds.is_linked_worktree => Kind::Opaque(Worktree),
            Kind::Opaque(reason) => Kind::Opaque(reason),
            _ if is_folder
                && (holds.is_marked_rebuildable || DEPENDENCY_FOLDERS.contains(&name))
                && !is_wanted() =>
            {
                Kind::Opaque(Rebuildable)
            }
            _ if holds.is_edge => {
                return Place {
                    by_rules: Kind::Source,
                    is_private: parent.is_private || is_ignored(),
                    edge: path.len(),
                };
            }
            _ if !is_ignored() => Kind::Source,
            _ if is_folder && BUILD_FOLDERS.split(' ').any(|own| own == name) => Kind::Opaque(Rebuildable),
            Kind::Source if !is_folder => Kind::Ignored,
            _ => Kind::InIgnoredFolder,
        };
        let outer_rule = || self.rule_for(path, is_folder, |folder| folder.len() < parent.edge);
        let is_private =
            parent.is_private || (parent.edge > 0 && outer_rule().is_some_and(|rule| !rule.is_negative()));
        Place { by_rules, is_private, edge: parent.edge }
    }

    /// The rule that decides, among those of the folders that `count`.
    fn rule_for(&self, path: &str, is_folder: bool, counts: impl Fn(&str) -> bool) -> Option<&Pattern> {
        (paths::ancestors(path).chain([""]).filter(|folder| counts(folder)))
            .filter_map(|folder| {
                Some((self.by_folder.get(folder)?, path[folder.len()..].trim_start_matches('/')))
            })
            .chain([(&self.general, path)])
            .find_map(|(patterns, relative)| self.last_match(patterns, relative, is_folder))
    }

    fn last_match<'a>(&self, patterns: &'a [Pattern], path: &str, is_folder: bool) -> Option<&'a Pattern> {
        let name_start = path.rfind('/').map(|slash| slash + 1);
        let mode = Mode::NO_MATCH_SLASH_LITERAL;
        patterns.iter().rfind(|rule| {
            rule.matches_repo_relative_path(path.into(), name_start, Some(is_folder), self.case, mode)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A folder's path ends with a slash. One called `repo` is a work tree, and git tracks what is called `tracked`.
    fn kind(rules: &IgnoreRules, path: &str) -> String {
        let mut place = Place::ROOT;
        for (end, _) in path.match_indices('/') {
            let contents = Contents { is_edge: path[..end].ends_with("repo"), ..Contents::default() };
            place = rules.place(&path[..end], Some(contents), place);
        }
        if !path.ends_with('/') {
            place = rules.place(path, None, place);
        }
        let Visibility { kind, is_private } = place.visibility(|| path.ends_with("tracked"));
        format!("{kind:?}{}", if is_private && kind == Kind::Source { ", private" } else { "" })
    }

    #[test]
    fn each_path_gets_its_kind() {
        let mut rules = IgnoreRules::new(b"*.swp\n", b"/vault/\n", false);
        rules.set("", &[b"\xef\xbb\xbf*.log\r\n!*/\r\n/dist/\r\n/data/\r\n!venv/\r\n".into()]);
        rules.set("a", &[b"!keep.log\n/local\n".into()]);
        for (path, expected) in [
            ("a/x.log", "Ignored"),
            ("x.swp", "Ignored"),
            ("a/keep.log", "Source"),
            ("a/local/", "InIgnoredFolder"),
            ("a/b/local/", "Source"),
            ("data/deep/x", "InIgnoredFolder"),
            ("dist/", "Opaque(Rebuildable)"),
            ("dist", "Source"),
            ("a/dist/", "Source"),
            ("data/build/", "Opaque(Rebuildable)"),
            ("dist/tracked", "Source"),
            ("a/node_modules/", "Opaque(Rebuildable)"),
            ("venv/", "Source"),
            ("sub/.git/", "Opaque(Repository)"),
            ("sub/.git", "Source"),
            ("sub/.git/tracked", "Opaque(Repository)"),
            ("repo/x.log", "Source, private"),
            ("data/repo/main.c", "Source, private"),
            ("node_modules/repo/x", "Opaque(Rebuildable)"),
            ("vault/tracked", "Hidden"),
        ] {
            assert_eq!(kind(&rules, path), expected, "{path}");
        }
    }

    #[test]
    fn case_folds_only_where_the_file_system_does() {
        assert_eq!(kind(&IgnoreRules::new(b"data/\n", b"", true), "Data/"), "InIgnoredFolder");
        assert_eq!(kind(&IgnoreRules::new(b"data/\n", b"", false), "Data/"), "Source");
    }
}
