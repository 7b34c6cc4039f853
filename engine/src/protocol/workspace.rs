//! All that a host may ask of its workspace.

use super::{Request, answer_review, fields, history, json};
use crate::recorder::{Recorded, Recorder};
use crate::snapshot::{Need, Wait};
use crate::{Result, Workspace, upkeep};
use turnback_core::record::HostEvent;

pub enum Reply {
    Answer(String),
    /// Do this, and then send the same request again. No other may be stepped meanwhile.
    Again(Wait),
}

/// Like `answer`, for a host with an event loop: long reading is done a bounded part at a time.
pub fn step(workspace: &Workspace, request: Request) -> Result<Reply> {
    let prepared =
        begin(workspace, request).and_then(|()| workspace.recorder.prepare(|| need_of(workspace, request)));
    let answer = match prepared {
        Ok(Some(wait)) => return Ok(Reply::Again(wait)),
        Err(error) if request.method == "record" => match request.parse::<RecordRequest>() {
            Ok(RecordRequest { event, at }) => json(&workspace.recorder.record_failure(&event, at, &error)),
            Err(_) => json(&Recorded::failed(&error)),
        },
        // The request meets the same fault, and knows what to make of it.
        _ => answer(workspace, request),
    };
    workspace.recorder.discard_prepared();
    answer.map(Reply::Answer)
}

fn begin(Workspace { context, .. }: &Workspace, request: Request) -> Result<()> {
    let is_recorded = matches!(request.method, "record" | "capture" | "expectTurn" | "reportTurn");
    if is_recorded { context.begin_recording() } else { context.begin_request() }
}

#[derive(serde::Deserialize)]
struct RecordRequest {
    event: HostEvent,
    at: f64,
}

fn need_of(Workspace { recorder, review, .. }: &Workspace, request: Request) -> Result<Option<Need>> {
    match request.method {
        "record" => request.parse().and_then(|RecordRequest { event, at }| recorder.need_of(&event, at)),
        "expectTurn" | "checkpoint" | "restoreAt" => Ok(Some(Need::EVERYTHING)),
        "reportTurn" => Ok(Some(Recorder::NEED_TO_REPORT)),
        "catchUp" | "undo" => review.need_to_catch_up(),
        "redo" => recorder.need_to_catch_up(),
        "tick" => Ok(recorder.need_to_tick()),
        _ => Ok(None),
    }
}

pub fn answer(workspace: &Workspace, request: Request) -> Result<String> {
    let Workspace { context, recorder, review } = workspace;
    match request.method {
        "record" => {
            let recorded = request.parse().map(|RecordRequest { event, at }| workspace.record(&event, at));
            return json(&recorded.unwrap_or_else(|error| Recorded::failed(&error)));
        }
        "tick" => {
            let _ = context.begin_request();
            recorder.tick();
            return json(&());
        }
        _ => begin(workspace, request)?,
    }
    match request.method {
        "reopen" => json(&()),
        "capture" => json(&recorder.capture_some()?),
        "catchUp" => json(&review.catch_up()?),
        "expectTurn" => {
            fields!(request => session: String, label: Option<String>, at: f64);
            json(&recorder.expect_turn(&session, label, at)?)
        }
        "reportTurn" => json(&workspace.report_turn(request.parse()?)?),
        "dropTurn" => json(&recorder.drop_turn(&request.parse::<String>()?)?),
        "beforeUserSave" => json(&recorder.before_user_save(&request.parse::<Vec<String>>()?)?),
        "afterUserSave" => {
            fields!(request => paths: Vec<String>, began_at: Option<f64>, ended_at: f64);
            json(&recorder.after_user_save(&paths, began_at.map(|began_at| (began_at, ended_at)))?)
        }
        "forkNote" => {
            fields!(request => lineage: Vec<String>, earlier: Vec<String>);
            json(&recorder.fork_note(&lineage, &earlier)?)
        }
        "openForEditing" => json(&review.open_for_editing(&request.parse::<String>()?)?),
        "saveEdited" => {
            fields!(request => path: String, version: String, text: String);
            json(&review.save_edited(&path, &version, text)?)
        }
        "pendingRenames" => json(&review.pending_renames()?),
        "draftCommitMessage" => json(&review.draft_commit_message()?),
        "locate" => {
            fields!(request => path: String, cwd: Option<String>);
            json(&context.disk.locate(&path, cwd.as_deref()))
        }
        "resolve" => {
            json(&context.world.platform().resolve(&context.disk.native(&request.parse::<String>()?), "."))
        }
        "collect" => json(&upkeep::collect(context)?),
        "forget" => json(&upkeep::forget(context, &request.parse::<String>()?)?),
        "check" => json(&context.store.check()),
        _ => history::answer(workspace, request)?.map_or_else(|| answer_review(review, request), Ok),
    }
}
