//! The record, the tree and the parsers as a question sees them.

use super::ToolContext;
use crate::Result;
use crate::context::WorkspaceContext;
use crate::review::TreeView;
use crate::store::VersionReader;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use turnback_core::history::{Call, Turn};
use turnback_core::query::{History, StoredVersion, Syntax, Version, VersionFilter, VersionOutline};
use turnback_core::undo::Workspace;
use turnback_core::versions::Versions;
use turnback_core::{text, time};
use turnback_parsers::Question;
use turnback_parsers::syntax::{Language, language_of};

/// Use it inside `Store::reading`, which fails if one of its lookups did.
pub(super) struct HistoryView<'a> {
    pub tree: TreeView<'a>,
    context: &'a WorkspaceContext,
    caller: &'a ToolContext,
    /// These have just had their snapshot. If one differs again it is taken as it is now.
    recorded: &'a BTreeSet<String>,
    reader: RefCell<VersionReader<'a>>,
    /// The checks that the store lacks.
    checks: RefCell<HashMap<(String, Language), Syntax>>,
}

impl<'a> HistoryView<'a> {
    pub fn new(
        context: &'a WorkspaceContext,
        caller: &'a ToolContext,
        recorded: &'a BTreeSet<String>,
    ) -> Self {
        let (tree, reader) = (TreeView::new(context), RefCell::new(VersionReader::new(&context.store)));
        HistoryView { tree, context, caller, recorded, reader, checks: RefCell::default() }
    }

    pub fn unrecorded(&self) -> BTreeSet<String> {
        &self.tree.unrecorded() - self.recorded
    }

    /// So that each version is checked once for a language, whichever process asks.
    pub fn save_checks(self) {
        let (store, checks) = (&self.context.store, self.checks.into_inner());
        let save =
            |((hash, language), syntax): (&(String, Language), _)| store.save_syntax(hash, *language, syntax);
        if !checks.is_empty() {
            // The history must stay readable where it cannot be written.
            let _ = store.transaction_if_free(|| checks.iter().try_for_each(save));
        }
    }

    fn lookup<T: Default>(&self, result: Result<T>) -> T {
        self.context.store.defer(result).unwrap_or_default()
    }
}

impl History for HistoryView<'_> {
    fn workspace(&self) -> &dyn Workspace {
        &self.tree
    }

    fn versions(&self, filter: &VersionFilter) -> Vec<Version> {
        self.lookup(self.context.store.timeline(filter))
    }

    fn outline(&self, path: &str) -> Vec<VersionOutline> {
        // The question will be put again, so no time is spent on this answer.
        if self.unrecorded().is_empty() {
            self.lookup(self.context.store.timeline_outline(path))
        } else {
            Vec::new()
        }
    }

    fn stored_versions(&self, path: &str, from: u32, to: u32) -> Vec<StoredVersion> {
        self.lookup(self.reader.borrow_mut().read(path, from, to))
    }

    fn path_after(&self, path: &str) -> Option<String> {
        self.lookup(self.context.store.recorded_path_after(path))
    }

    fn locate(&self, typed: &str) -> String {
        self.lookup(self.context.path_meant(typed, self.caller.cwd.as_deref()))
    }

    fn is_private(&self, path: &str) -> bool {
        self.context.store.defer(self.context.is_private(path)).unwrap_or(true)
    }

    fn is_for_user(&self) -> bool {
        self.caller.by_user
    }

    fn turn(&self, turn: u32) -> Option<Turn> {
        self.lookup(self.context.store.turn(turn))
    }

    fn call(&self, call: u32) -> Option<Call> {
        self.lookup(self.context.store.call(call))
    }

    fn syntax(&self, path: &str, hash: &str) -> Option<Syntax> {
        let language = language_of(path)?;
        let (key, unchecked) =
            ((hash.to_owned(), language), |reason: &str| Syntax::Unchecked { reason: reason.into() });
        let known = self.checks.borrow().get(&key).cloned();
        let known = known.or_else(|| self.lookup(self.context.store.syntax(hash, language)));
        Some(known.unwrap_or_else(|| {
            let Some(bytes) = self.tree.read(hash) else { return unchecked("damaged in the store") };
            let answer = self.context.world.parse(&Question::Syntax { language }, &text::decoded(&bytes));
            let syntax = answer.and_then(|json| serde_json::from_str(&json).ok());
            let syntax = syntax.unwrap_or_else(|| unchecked("nested too deeply"));
            self.checks.borrow_mut().entry(key).or_insert(syntax).clone()
        }))
    }

    fn clock(&self, at: f64) -> String {
        time::minute_text(at, |at| self.context.world.utc_offset(at))
    }
}
