use crate::child::{cannot_run, run_to_end};
use crate::context::{current_folder, recorded_root};
use crate::exit::Result;
use crate::frame::Run;
use crate::native::{process, world};
use crate::terminal::{Progress, warn};
use crate::text::plural;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use turnback_core::record::{Action, HostEvent, ToolCall};
use turnback_engine::location::{find_root, is_work_tree};
use turnback_engine::recorder::RecorderOptions;
use turnback_engine::{Workspace, WorkspaceOptions};

const SESSION: &str = "run";

/// Record any command as a turn; exits as the command does
#[derive(clap::Args)]
#[command(after_help = "Examples:
  turnback run -- npx prettier --write .
  turnback run -m 'Rename the package' -- sh -c 'sed -i s/old/new/ src/*'")]
pub struct RunCommand {
    /// What the log shows for it, in place of the command
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    message: Option<String>,
    /// The program and its arguments, after --
    #[arg(required = true, trailing_var_arg = true, value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

/// One run's turn.
struct Recording {
    workspace: Workspace,
    /// It begins with this process's id.
    key: String,
    call: ToolCall,
}

/// Without git, a subfolder of a recorded project belongs to that project.
fn root_here() -> Result<String> {
    let root = find_root(&*world(), &current_folder()?)?;
    Ok(if is_work_tree(&*world(), &root) { root } else { recorded_root()?.unwrap_or(root) })
}

impl Recording {
    fn start(prompt: String) -> Result<Recording> {
        let (world, progress) = (world(), Progress::new("Reading the workspace"));
        let on_progress = Box::new(move |done, total| progress.show(done as u64, total as u64));
        let recorder =
            RecorderOptions { resident: false, patience: f64::INFINITY, on_progress: Some(on_progress) };
        let options = WorkspaceOptions { exact: true, recorder, ..WorkspaceOptions::default() };
        let workspace = Workspace::open(&world, &root_here()?, options)?;
        let key = format!("{}-{}", world.process_id(), world.now());
        let call = ToolCall::anywhere(key.clone(), "shell");
        let recording = Recording { workspace, key, call };
        recording.end_dead_runs()?;
        recording.record(&recording.key, Action::ParallelTurnStart { prompt });
        recording.record(&recording.key, Action::CallStart { call: recording.call.clone() });
        Ok(recording)
    }

    fn record(&self, key: &str, action: Action) -> Option<u32> {
        let (agent, session, turn) = (SESSION.into(), SESSION.into(), Some(key.into()));
        let event = HostEvent { agent, session, turn, subagent: None, cwd: None, transcript: None, action };
        let recorded = self.workspace.record(&event, self.workspace.context.now());
        recorded.warning.inspect(|warning| warn(warning));
        recorded.turn
    }

    /// Ends the turns of runs that were killed, so that they cast no doubt on this one.
    fn end_dead_runs(&self) -> Result<()> {
        let context = &self.workspace.context;
        let running =
            context.store.running_turns(context.now())?.into_iter().filter(|turn| turn.session == SESSION);
        for key in running.filter_map(|turn| turn.key) {
            let process = key.split('-').next().and_then(|id| id.parse().ok());
            if !process.is_some_and(|process| context.world.is_alive(process)) {
                self.record(&key, Action::TurnEnd { interrupted: true, immediate: false });
            }
        }
        Ok(())
    }

    fn end(self) {
        let call = self.call.clone();
        self.record(&self.key, Action::CallEnd { call, duration: None, original: None, unexplained: false });
        let turn = self.record(&self.key, Action::TurnEnd { interrupted: false, immediate: true });
        let summary = turn
            .filter(|_| io::stderr().is_terminal())
            .and_then(|turn| self.workspace.review.turn(turn).ok());
        if let Some(summary) = summary {
            let (turn, files, counts) =
                (summary.turn.turn, plural(summary.changes.files.len(), "file"), summary.changes.counts);
            warn(&format!("turn {turn} changed {files} (+{} −{}).", counts.added, counts.removed));
        }
    }
}

impl Run for RunCommand {
    fn run(self) -> Result {
        let prompt = self.message.unwrap_or_else(|| self.command.join(" ".as_ref()).to_string_lossy().into());
        // A fault of the history must not stop the user's work.
        let recording = Recording::start(prompt)
            .inspect_err(|stop| warn(&format!("This command is not recorded. {}", stop.message)));
        let program = &self.command[0];
        let ended = run_to_end(process::command(program).args(&self.command[1..]));
        if let Ok(recording) = recording {
            recording.end();
        }
        ended.map_err(|cause| cannot_run(program, cause))
    }
}
