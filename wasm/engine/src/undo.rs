use crate::export;
use crate::host::{PlanHost, VersionHost, asking};
use turnback_core::history::{Author, Edit, State};
use turnback_core::review::TurnSummary;
use turnback_core::undo::{self, Mark, Target, UndoOptions, Write};
use wasm_bindgen::JsError;

export! {
    fn plan_undo as "planUndo"(
        target: Target as "Target", options: UndoOptions as "UndoOptions",
        edits: Vec<Edit> as "Edit[]", folders: Vec<Edit> as "Edit[]"; host: &PlanHost
    ) -> "Plan" {
        asking(host, |workspace| undo::undo(&target, &options, &edits, &folders, workspace))?
            .map_err(|message| JsError::new(&message))?
    }
}

export! {
    fn plan_redo as "planRedo"(
        written: Vec<Edit> as "Edit[]", marks: Vec<Mark> as "Mark[]",
        turn: Option<u32> as "number | undefined", path: Option<String> as "string | undefined",
        options: UndoOptions as "UndoOptions"; host: &PlanHost
    ) -> "Redo" {
        asking(host, |workspace| undo::redo(&written, &marks, (turn, path.as_deref()), &options, workspace))?
    }
}

export! {
    fn plan_revert as "planRevert"(path: String as "string", version: State as "State"; host: &PlanHost) -> "Plan" {
        asking(host, |workspace| undo::revert(&path, &version, workspace))?
    }
}

export! {
    fn keep as "keep"(target: Target as "Target", edits: Vec<Edit> as "Edit[]"; host: &VersionHost) -> "Keeping" {
        asking(host, |versions| undo::keep(&target, &edits, versions))?.map_err(|message| JsError::new(&message))?
    }
}

export! {
    fn lift_marks as "liftMarks"(edits: Vec<Edit> as "Edit[]", marks: Vec<Mark> as "Mark[]") -> "Edit[]" {
        undo::lift_marks(edits, &marks)
    }
}

export! {
    fn comebacks as "comebacks"(
        edits: Vec<Edit> as "Edit[]", marks: Vec<Mark> as "Mark[]", written: Vec<Edit> as "Edit[]";
        since: u32, host: &PlanHost
    ) -> "Comebacks" {
        asking(host, |workspace| undo::comebacks(&edits, &marks, &written, since, workspace))?
    }
}

export! {
    fn edit_of_write as "editOfWrite"(write: Write as "Write", author: Author as "Author"; at: f64) -> "Edit" {
        write.into_edit(author, at)
    }
}

export! {
    fn note_for_agent as "noteForAgent"(marks: Vec<Mark> as "Mark[]") -> "string | undefined" {
        undo::note_for_agent(&marks)
    }
}

export! {
    fn remainder as "remainder"(
        turn: TurnSummary as "TurnSummary", path: Option<String> as "string | undefined"
    ) -> "Remainder" {
        undo::remainder(&turn, path.as_deref())
    }
}
