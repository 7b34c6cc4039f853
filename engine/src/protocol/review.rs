//! The review service, which is all that a view may ask.

use super::{Request, fields, json};
use crate::Result;
use crate::review::Review;

/// A transport answers `wait` itself, by asking `poll` until the revision differs.
pub fn answer_review(review: &Review, request: Request) -> Result<String> {
    match request.method {
        "status" => json(&review.status()?),
        "poll" => json(&review.poll()?),
        "log" => json(&review.log(&request.parse()?)?),
        "calls" => {
            fields!(request => turn: u32);
            json(&review.calls(turn)?)
        }
        "changes" => json(&*review.changes(&request.parse()?)?),
        "rows" => json(&review.rows(&request.parse()?)?),
        "content" => json(&review.content(&request.parse()?)?),
        "history" => json(&review.history(&request.parse()?)?),
        "privatePaths" => {
            fields!(request => paths: Vec<String>);
            json(&review.private_paths(paths)?)
        }
        "undo" => json(&review.undo(&request.parse()?)?),
        "redo" => json(&review.redo(&request.parse()?)?),
        "keep" => json(&review.keep(&request.parse()?)?),
        "unkeep" => json(&review.unkeep(&request.parse()?)?),
        "markReviewed" => {
            fields!(request => change: String, reviewed: bool);
            review.mark_reviewed(change, reviewed).map(|()| "{}".to_owned())
        }
        "comments" => json(&review.comments(&request.parse()?)?),
        "addComment" => json(&review.add_comment(&request.parse()?)?),
        "editComment" => {
            fields!(request => id: u32, text: String);
            json(&review.edit_comment(id, &text)?)
        }
        "removeComment" => {
            fields!(request => id: u32);
            review.remove_comment(id).map(|()| "{}".to_owned())
        }
        "takeComments" => json(&review.take_comments()?),
        "overview" => json(&review.overview()?),
        "commit" => json(&review.commit(&request.parse()?)?),
        "checkpoints" => json(&review.checkpoints()?),
        "checkpoint" => {
            fields!(request => name: String);
            json(&review.checkpoint(&name)?)
        }
        "restoreAt" => json(&review.restore_at(&request.parse()?)?),
        _ => Err(request.unknown()),
    }
}
