use crate::export;
use crate::host::{PlanHost, VersionHost, asking};
use turnback_core::history::{Author, Edit, Status};
use turnback_core::undo::{self, StatusChange, Target, UndoOptions, Write};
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
        written: Vec<Edit> as "Edit[]", marks: Vec<StatusChange> as "StatusChange[]",
        turn: Option<u32> as "number | undefined", path: Option<String> as "string | undefined",
        options: UndoOptions as "UndoOptions"; host: &PlanHost
    ) -> "Redo" {
        asking(host, |workspace| undo::redo(&written, &marks, (turn, path.as_slice()), &options, workspace))?
    }
}

export! {
    fn keep as "keep"(target: Target as "Target", edits: Vec<Edit> as "Edit[]"; host: &VersionHost) -> "Keeping" {
        asking(host, |versions| undo::set_status(&target, Status::Kept, &edits, versions))?.map_err(|message| JsError::new(&message))?
    }
}

export! {
    fn lift_marks as "liftMarks"(edits: Vec<Edit> as "Edit[]", marks: Vec<StatusChange> as "StatusChange[]") -> "Edit[]" {
        undo::lift_marks(edits, &marks)
    }
}

export! {
    fn edit_of_write as "editOfWrite"(write: Write as "Write", author: Author as "Author"; at: f64) -> "Edit" {
        write.into_edit(author, at)
    }
}
