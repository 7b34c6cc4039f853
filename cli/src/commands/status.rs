use crate::context::{home, no_history_text, recorded_root, root_here, with_history};
use crate::exit::{Exit, Result};
use crate::frame::Run;
use crate::native::world;
use crate::terminal::{Style, page, paint, plain, print, print_all, print_json};
use crate::text::turn::{prompt_text, turn_text};
use crate::text::{capped, plural, time_text};
use turnback_core::history::UncapturedReason;
use turnback_engine::exclusion::{Exclusion, check_recorded, exclusion_of};
use turnback_engine::review::{FileOfTurn, Overview};

const FILES_PER_TURN: usize = 8;
const FILES_PER_SECTION: usize = 20;

/// Say what is pending, running, uncertain or unprotected
#[derive(clap::Args)]
pub struct Status {
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    #[serde(flatten)]
    overview: Overview,
    #[serde(skip_serializing_if = "Option::is_none")]
    recording_off: Option<Exclusion>,
}

impl Run for Status {
    fn run(self) -> Result {
        let overview = recorded_root()?
            .map(|_| with_history(|workspace| Ok(workspace.review.overview()?)))
            .transpose()?;
        page();
        let (system, home, root) = (&*world(), home(), root_here()?);
        if self.json {
            let recording_off = exclusion_of(system, &home, &root);
            print_json(&Report { overview: overview.unwrap_or_default(), recording_off });
            return Ok(Exit::DONE);
        }
        print_all(
            check_recorded(system, &home, &root).err().map(|off| paint(Style::Yellow, plain(&off.message))),
        );
        match overview {
            Some(overview) => print_overview(overview),
            None => print(no_history_text()),
        }
        Ok(Exit::DONE)
    }
}

fn print_section(heading: &str, lines: Vec<String>) {
    if !lines.is_empty() {
        print(format_args!("\n{}", paint(Style::Bold, heading)));
        print_all(lines);
    }
}

fn print_overview(
    Overview {
        pending,
        pending_turns,
        running,
        marked,
        uncertain,
        unprotected,
        waiting_comments,
        checkpoints,
        ..
    }: Overview,
) {
    match (pending_turns, pending.len() as u32) {
        (0, _) => print("Nothing is pending."),
        (all, listed) if all > listed => print(format_args!("Pending in {all} turns. The latest {listed}:")),
        (all, _) => print(format_args!("Pending in {}:", plural(all, "turn"))),
    }
    for summary in &pending {
        print("");
        print_all(turn_text(summary, FILES_PER_TURN));
    }
    let running = running.iter().map(|turn| {
        let facts =
            paint(Style::Dim, format_args!("{} · since {}", plain(&turn.agent), time_text(turn.started_at)));
        format!("  Turn {}  {facts}  {}", turn.turn, paint(Style::Cyan, prompt_text(&turn.prompt)))
    });
    print_section("Running:", running.collect());
    let listed = |files: &[FileOfTurn]| {
        capped(files, FILES_PER_SECTION, "  ", |file| {
            vec![format!("  {}  in turn {}", plain(&file.path), file.turn)]
        })
    };
    print_section("With conflict markers, to settle before `undo --resolved`:", listed(&marked));
    print_section("Uncertain, so undone only with --uncertain:", listed(&uncertain));
    let unprotected = unprotected.iter().map(|file| {
        let why = match file.reason {
            UncapturedReason::OverBudget | UncapturedReason::TooLarge => {
                "past the budget for ignored and large files"
            }
            UncapturedReason::NotYet => "not read yet",
            UncapturedReason::Unreadable => "unreadable",
            _ => "not captured",
        };
        format!("  {}  {}", plain(&file.path), paint(Style::Dim, why))
    });
    print_section("Unprotected, so no undo could bring them back:", unprotected.collect());
    print_section(
        "Checkpoints:",
        checkpoints.iter().map(|own| format!("  {}", super::checkpoint::checkpoint_text(own))).collect(),
    );
    if waiting_comments > 0 {
        print(format_args!("\n{} will go with your next prompt.", plural(waiting_comments, "comment")));
    }
}
