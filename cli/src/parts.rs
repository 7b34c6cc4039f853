//! A turn's parts in other workspaces.

use crate::context::{current_folder, open_root};
use crate::exit::Result;
use crate::native::spell_path;
use crate::terminal::{Style, paint, plain, warn};
use crate::text::notice::notices_text;
use crate::text::turn::file_text;
use serde::Serialize;
use std::path::{Path, PathBuf};
use turnback_core::notice::NoticeKind;
use turnback_core::review::TurnSummary;
use turnback_engine::Workspace;
use turnback_engine::agents::{Reach, other_parts, part_holding};
use turnback_engine::location::has_store;

#[derive(Serialize)]
pub struct ListedPart {
    root: String,
    #[serde(flatten)]
    summary: TurnSummary,
}

pub fn listed_parts(workspace: &Workspace, summary: &TurnSummary) -> Result<Vec<ListedPart>> {
    if summary.changes.notices.iter().all(|notice| notice.kind != NoticeKind::ChangedElsewhere) {
        return Ok(Vec::new());
    }
    let parts = other_parts(workspace, &summary.turn)?.into_iter();
    Ok(parts
        .map(|part| ListedPart { root: part.workspace.root().to_owned(), summary: part.summary })
        .collect())
}

pub fn parts_text(parts: &[ListedPart], max_files: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for ListedPart { root, summary } in parts {
        let (turn, files) = (summary.turn.turn, &summary.changes.files);
        lines.push(paint(Style::Dim, format_args!("  In {}, as its turn {turn}:", plain(root))));
        lines.extend(files.iter().take(max_files).map(|file| format!("  {}", file_text(file))));
        let rest = files.len().saturating_sub(max_files);
        lines.extend((rest > 0).then(|| paint(Style::Dim, format_args!("  {rest} more"))));
        lines.extend(notices_text(&summary.changes.notices));
    }
    lines
}

/// If the files lie in another workspace that a turn reached: that workspace, and `turn` as it is numbered there.
pub fn follow_files(
    here: &Workspace,
    turn: &mut Option<u32>,
    files: &[PathBuf],
) -> Result<Option<Workspace>> {
    let (platform, cwd) = (here.context.world.platform(), current_folder()?);
    let paths: Vec<String> = files.iter().map(|file| platform.resolve(&cwd, &spell_path(file))).collect();
    Ok(part_holding(here, *turn, &paths)?.map(|part| {
        warn(&format!("This is in {}, which numbers its own turns.", part.workspace.root()));
        *turn = Some(part.summary.turn.turn);
        part.workspace
    }))
}

/// The other workspace whose history would hold this path, whether or not a turn from here reached it.
pub fn other_holder(here: &Workspace, file: &Path) -> Result<Option<Workspace>> {
    let (system, home) = (&*here.context.world, &here.context.home);
    let path = system.platform().resolve(&current_folder()?, &spell_path(file));
    // A worktree that was removed is known only as a part.
    if let Some(part) = part_holding(here, None, std::slice::from_ref(&path))? {
        return Ok(Some(part.workspace));
    }
    let owner = Reach { system, home, root: here.root() }.owner(&path);
    owner
        .filter(|root| root != here.root() && has_store(system, home, root))
        .map(|it| open_root(&it))
        .transpose()
}
