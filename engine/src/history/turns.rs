//! `list_turns` and `undo_turn`.

use super::ToolContext;
use crate::review::UndoRequest;
use crate::store::LogRequest;
use crate::{Error, Result, Workspace};
use serde::Deserialize;
use turnback_core::query::turns::{TURNS_PER_PAGE, turns_text, undo_text};
use turnback_core::undo::{Scope, Target, UndoOptions};
use turnback_core::{paths, time};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ListArgs {
    search: Option<String>,
    before: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct UndoArgs {
    turn: u32,
    path: Option<String>,
    with_later: Option<bool>,
    dry_run: Option<bool>,
}

impl Workspace {
    pub(super) fn list_turns(
        &self,
        ListArgs { search, before }: ListArgs,
        caller: &ToolContext,
    ) -> Result<String> {
        let words = search.as_deref().unwrap_or_default().to_lowercase();
        let mut turns = self.review.log(&LogRequest {
            search,
            before,
            limit: Some(TURNS_PER_PAGE),
            ..LogRequest::default()
        })?;
        self.context.ignore.expire();
        for summary in &mut turns {
            summary.turn.prompt = self.review.prompt_without_secrets(&summary.turn)?;
        }
        // A match in what is withheld would give it away, a letter at a time.
        turns.retain(|summary| {
            let paths = summary.changes.files.iter().map(|file| &*file.path);
            let shown = paths
                .chain([&*summary.turn.prompt, &summary.turn.session])
                .collect::<Vec<_>>()
                .join(" ")
                .to_lowercase();
            words.split_whitespace().all(|word| shown.contains(word))
        });
        let own = self.calling_turn(caller, "list_turns")?.map(|own| own.turn);
        Ok(turns_text(&turns, own, |at| time::minute_text(at, |at| self.context.world.utc_offset(at))))
    }

    pub(super) fn undo_turn(&self, args: UndoArgs, caller: &ToolContext) -> Result<String> {
        let path =
            args.path.map(|typed| self.context.path_meant(&typed, caller.cwd.as_deref())).transpose()?;
        if let Some(path) = path.as_ref().filter(|path| paths::is_outside(path)) {
            return Err(Error::bad_request(format!("{path} is outside the workspace.")));
        }
        let (with_later, dry_run) = (args.with_later == Some(true), args.dry_run == Some(true));
        let target = Target { path, ..Target::of(Scope::Turn { turn: args.turn }) };
        let options = UndoOptions { with_later, dry_run, ..UndoOptions::default() };
        undo_text(args.turn, &self.review.undo(&UndoRequest { target, options })?).map_err(Error::bad_request)
    }
}
