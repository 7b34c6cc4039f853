use crate::context::{number, path_meant, with_history};
use crate::exit::{Exit, Result, failure, refusal};
use crate::frame::Run;
use crate::place;
use crate::terminal::{Style, page, paint, plain, print, print_all, print_json};
use crate::text::join_facts;
use turnback_core::review::comments::{Comment, lines_text};
use turnback_core::review::lines::LineState;
use turnback_engine::Workspace;
use turnback_engine::review::{CommentsRequest, NewComment};

/// Comment on lines; the agent gets it with your next prompt
#[derive(clap::Args)]
#[command(after_help = "Examples:
  turnback comment src/a.ts:7-12 \"Use the helper\"
  turnback comment                list the comments, and what has become of their lines")]
pub struct CommentCommand {
    /// A line or range of the file as it is now. With no TEXT, list the comments on that file or folder
    #[arg(value_name = "PATH:LINE")]
    place: Option<String>,
    text: Vec<String>,
    /// Remove the comment with this number
    #[arg(long, value_name = "ID", value_parser = number, conflicts_with = "place")]
    remove: Option<u32>,
    /// Print those that no agent has been given, to paste into a chat; they then count as told
    #[arg(long, conflicts_with_all = ["place", "remove", "json"])]
    take: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Run for CommentCommand {
    fn run(self) -> Result {
        with_history(|workspace @ Workspace { review, .. }| {
            if let Some(id) = self.remove {
                review.remove_comment(id)?;
                print(format_args!("Removed comment {id}."));
            } else if self.take {
                let note = review.take_comments()?.ok_or_else(|| refusal("No comment is waiting."))?;
                print_all(note.lines().map(plain));
            } else {
                self.add_or_list(workspace)?;
            }
            Ok(Exit::DONE)
        })
    }
}

impl CommentCommand {
    fn add_or_list(&self, workspace: &Workspace) -> Result<()> {
        let (typed, lines) = self.place.as_deref().map(place::parse).transpose()?.unzip();
        let path = typed.map(|typed| path_meant(workspace, typed)).transpose()?;
        match (path, lines.flatten(), self.text.is_empty()) {
            (Some(path), Some(lines), false) => {
                let request = NewComment { path, lines, text: self.text.join(" "), version: None };
                let comment = workspace.review.add_comment(&request)?;
                if self.json {
                    print_json(&comment);
                } else {
                    print_all(comment_text(&comment));
                }
            }
            (path, None, true) => {
                let comments = workspace.review.comments(&CommentsRequest { path, version: None })?;
                page();
                match comments.iter().map(comment_text).collect::<Vec<_>>() {
                    _ if self.json => print_json(&comments),
                    texts if texts.is_empty() => print("No comments."),
                    texts => print_all(texts.join(&String::new())),
                }
            }
            _ => return Err(failure("Give the lines and the text, as in: turnback comment a.ts:7 \"Why?\"")),
        }
        Ok(())
    }
}

fn comment_text(
    Comment { id, path, text, lines, quote, state, changed_by, told, .. }: &Comment,
) -> Vec<String> {
    let by = changed_by.map(|turn| format!(" by turn {turn}")).unwrap_or_default();
    let since = match state {
        LineState::Unchanged => None,
        LineState::Changed => Some(format!("lines changed{by}")),
        LineState::Removed => Some(format!("lines removed{by}")),
    };
    let delivery = if *told { "the agent was told" } else { "goes with your next prompt" };
    let facts = paint(Style::Dim, join_facts([Some(delivery.into()), since], " · "));
    let heading = format!(
        "{}  {}:{}  {facts}",
        paint(Style::Bold, format_args!("Comment {id}")),
        plain(path),
        lines_text(*lines)
    );
    let quote = quote
        .iter()
        .flat_map(|quote| quote.split('\n'))
        .map(|line| paint(Style::Dim, format_args!("  > {}", plain(line))));
    [heading].into_iter().chain(quote).chain(text.lines().map(|line| format!("  {}", plain(line)))).collect()
}
