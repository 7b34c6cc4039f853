mod scratch;

use crate::child::{cannot_run, catch_signals, is_interrupted, run_to_end};
use crate::context::{current_folder, path_meant, with_history};
use crate::exit::{Exit, Result, failure, refusal};
use crate::frame::Run;
use crate::native::{native_path, process};
use crate::terminal::{plain, print, print_all, warn};
use crate::text::turn::turn_text;
use scratch::Scratch;
use std::ffi::OsString;
use std::io::stderr;
use std::process::Stdio;
use turnback_core::query::bisect::{BisectMove, BisectPoint, Trial, next_move};
use turnback_engine::Workspace;

/// As for `git bisect run`.
const CANNOT_TELL: Exit = Exit(125);
const FILES_SHOWN: usize = 30;
const NEVER_PASSED: &str = "The command passed at no point that was tried. If it needs a test that was added later, \
    name that with --keep. If it needs a build, let it build first.";

/// Find the first turn after which a command fails, in a scratch copy
#[derive(clap::Args)]
#[command(after_help = "Example:\n  turnback bisect -- npm test")]
pub struct Bisect {
    /// Hold this file or folder as it is now, such as a new test; may be repeated
    #[arg(long, value_name = "PATH")]
    keep: Vec<String>,
    /// The program and its arguments, after --; it exits 125 if it cannot tell
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

impl Run for Bisect {
    fn run(self) -> Result {
        with_history(|workspace| self.search(workspace))
    }
}

impl Bisect {
    fn search(&self, workspace: &Workspace) -> Result {
        let keep = self.keep.iter().map(|path| path_meant(workspace, path)).collect::<Result<Vec<_>>>()?;
        let (bisection, here) = (workspace.bisection()?, current_folder()?);
        let (points, mut trials) = (&bisection.points, vec![Trial::Untried; bisection.points.len()]);
        // The copy must be removed, however the search ends.
        catch_signals();
        let mut scratch = Scratch::new(&workspace.context)?;
        let (first, last) = loop {
            match next_move(&trials) {
                BisectMove::Try { point } => {
                    scratch.show(&bisection.layout_at(point, &keep)?)?;
                    let is_first = trials.iter().all(|trial| *trial == Trial::Untried);
                    let (trial, word) = self.try_in(&scratch, &here, is_first)?;
                    warn(&format!(
                        "{word} {} {}",
                        if point > 0 { "after" } else { "at" },
                        point_text(points, point)
                    ));
                    trials[point] = trial;
                }
                BisectMove::Found { first, last } => break (first, last),
                BisectMove::Passes => {
                    return Err(refusal("The command passes, so there is nothing to find."));
                }
                BisectMove::NeverPassed => return Err(refusal(NEVER_PASSED)),
            }
        };
        let [from, to] = [first, last].map(|point| point_text(points, point));
        if first < last {
            print(format!(
                "The command first fails somewhere from {from} to {to}. It could not tell in between."
            ));
            return Ok(Exit::DONE);
        }
        print(format!("The command first fails after {to}."));
        print_all(match points[last].turn {
            Some(turn) => turn_text(&workspace.review.turn(turn)?, FILES_SHOWN),
            None => {
                let paths = bisection.paths_changed_at(last)?;
                paths.iter().take(FILES_SHOWN).map(|path| format!("  {}", plain(path))).collect()
            }
        });
        Ok(Exit::DONE)
    }

    /// Runs the command in the copy, with its output on stderr.
    fn try_in(&self, scratch: &Scratch, here: &str, is_first: bool) -> Result<(Trial, &'static str)> {
        let folder = native_path(&scratch.counterpart(here)).into_owned();
        let mut command = process::command(scratch.rebase(&self.command[0]));
        command.args(self.command[1..].iter().map(|word| scratch.rebase(word)));
        command.envs(std::env::vars_os().map(|(name, value)| (name, scratch.rebase(&value))));
        command.current_dir(&folder).env("PWD", &folder).stdin(Stdio::null()).stdout(stderr());
        match run_to_end(&mut command) {
            _ if is_interrupted() => Err(failure("Interrupted.")),
            Ok(Exit::DONE) => Ok((Trial::Passed, "passed")),
            Err(cause) if is_first => Err(cannot_run(&self.command[0], cause)),
            // At an earlier point the script, or its folder, may not exist yet.
            Ok(CANNOT_TELL) | Err(_) => Ok((Trial::Skipped, "skipped")),
            Ok(_) => Ok((Trial::Failed, "failed")),
        }
    }
}

fn point_text(points: &[BisectPoint], index: usize) -> String {
    match (points[index].turn, points[..index].last().map(|previous| previous.turn)) {
        (Some(turn), _) => format!("turn {turn}"),
        (None, Some(Some(previous))) => format!("changes outside any turn, after turn {previous}"),
        (None, Some(None)) => "changes outside any turn, before the first".into(),
        (None, None) => "the start".into(),
    }
}
