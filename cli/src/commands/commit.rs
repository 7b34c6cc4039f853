use crate::context::with_history;
use crate::exit::{Exit, Result};
use crate::frame::Run;
use crate::target::{TurnRange, turns_in, turns_text};
use crate::terminal::{Style, paint, plain, print, print_all, print_aside, print_json};
use crate::text::capped;
use std::collections::BTreeSet;
use turnback_core::review::commit::Dependency;
use turnback_core::undo::Verdict;
use turnback_engine::review::{CommitRequest, Committed};

const FILES_SHOWN: usize = 30;

/// Commit exactly some turns' lines, or all that is kept, through your own git
#[derive(clap::Args)]
#[command(after_help = "Examples:
  turnback commit 5                     turn 5 alone, even where others share its files
  turnback commit 3..5 -m \"Add login\"   three turns as one commit
  turnback commit                       all that is kept")]
pub struct Commit {
    /// Numbers, or ranges such as 3..5
    #[arg(value_name = "TURN")]
    turns: Vec<TurnRange>,
    /// The message; drafted from the prompts by default
    #[arg(short, long, value_name = "TEXT")]
    message: Option<String>,
    /// Say what would be committed, and commit nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,
}

impl Run for Commit {
    fn run(self) -> Result {
        with_history(|workspace| {
            let turns = turns_in(workspace, &self.turns)?;
            let request = CommitRequest { turns, message: self.message.clone(), dry_run: self.dry_run };
            let answer = workspace.review.commit(&request)?;
            answer.output.lines().for_each(|line| print_aside(&plain(&console::strip_ansi_codes(line))));
            if self.json {
                print_json(&answer);
            } else {
                print_answer(&answer, &request.turns);
            }
            Ok(if answer.verdict == Verdict::Done { Exit::DONE } else { Exit::REFUSED })
        })
    }
}

fn print_paths(paths: &[String]) {
    print_all(capped(paths, FILES_SHOWN, "  ", |path| vec![format!("  {}", plain(path))]));
}

fn print_answer(
    Committed { verdict, message, commit, turns, files, left, depends_on, .. }: &Committed,
    named: &[u32],
) {
    let asked = if named.is_empty() { "what is kept".to_owned() } else { turns_text(named) };
    match (verdict, commit) {
        (Verdict::Done, Some(commit)) => {
            let subject = paint(Style::Cyan, plain(message.lines().next().unwrap_or_default()));
            print(format_args!("Committed {} as {}: {subject}", turns_text(turns), &commit[..7]));
            print_paths(files);
        }
        (Verdict::Done, None) => {
            print(format_args!("This would commit {}:", turns_text(turns)));
            print_paths(files);
            print("");
            print_all(message.lines().map(|line| paint(Style::Cyan, format_args!("  {}", plain(line)))));
        }
        (Verdict::Nothing, _) if named.is_empty() => {
            print(
                "Nothing is kept that is not yet committed. Keep a turn first, or name it: turnback commit TURN",
            );
        }
        (Verdict::Nothing, _) => print(format_args!("There is nothing left to commit of {asked}.")),
        _ if depends_on.is_empty() => print(format_args!("git did not commit {asked}. Nothing was changed.")),
        _ => print_dependencies(&asked, named, turns, depends_on),
    }
    if !left.is_empty() {
        print("Left out, as private, too large, or not in this repository:");
        print_paths(left);
    }
}

fn print_dependencies(asked: &str, named: &[u32], taken: &[u32], dependencies: &[Dependency]) {
    print(format_args!("Cannot commit {asked} alone. Nothing was committed."));
    print_all(capped(dependencies, FILES_SHOWN, "  ", |Dependency { path, turns }| {
        let what = if turns.is_empty() { "changes that no turn made".to_owned() } else { turns_text(turns) };
        vec![format!("  {} depends on {what}, not yet committed", plain(path))]
    }));
    if !named.is_empty() && dependencies.iter().all(|dependency| !dependency.turns.is_empty()) {
        let all: BTreeSet<_> =
            dependencies.iter().flat_map(|dependency| &dependency.turns).chain(named).chain(taken).collect();
        let all: Vec<String> = all.iter().map(ToString::to_string).collect();
        print(paint(Style::Dim, format_args!("To commit them together: turnback commit {}", all.join(" "))));
    }
}
