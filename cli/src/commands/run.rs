use crate::child::{cannot_run, run_to_end};
use crate::context::{current_folder, home, open_root, root_here};
use crate::exit::Result;
use crate::frame::Run;
use crate::native::{process, world};
use crate::resident::NearestRecorders;
use crate::terminal::{Progress, warn};
use crate::text::plural;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use turnback_core::agents::describe_call;
use turnback_core::history::WriteScope;
use turnback_core::record::{Action, HostEvent, ToolCall};
use turnback_core::secrets::filter_prompt;
use turnback_engine::agents::{Delivery, Dispatcher, RUN_SESSION, Recorders};
use turnback_engine::exclusion::check_recorded;
use turnback_engine::recorder::RecorderOptions;
use turnback_engine::world::World;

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
    world: World,
    home: String,
    root: String,
    cwd: String,
    recorders: NearestRecorders,
    /// Its key is the turn's too, and begins with this process's id.
    call: ToolCall,
}

fn patient_recorder() -> RecorderOptions {
    let progress = Progress::new("Reading the workspace");
    let on_progress = Box::new(move |done, total| progress.show(done as u64, total as u64));
    RecorderOptions { resident: false, patience: f64::INFINITY, on_progress: Some(on_progress) }
}

/// As it would be typed into a shell.
fn command_line(command: &[OsString]) -> String {
    let words: Vec<_> = command.iter().map(|word| word.to_string_lossy()).collect();
    match &words[..] {
        [shell, flag, script] if shell.ends_with("sh") && flag == "-c" => script.to_string(),
        _ => shell_words::join(words),
    }
}

impl Recording {
    fn start(prompt: String, command: &[OsString]) -> Result<Recording> {
        let (world, home, root) = (world(), home(), root_here()?);
        check_recorded(&*world, &home, &root)?;
        let mut recorders = NearestRecorders::new(&world, &home, patient_recorder);
        recorders.deliver(&root, &Delivery::BeforeRun)?;
        let key = format!("{}-{}", world.process_id(), world.now());
        let call = describe_call(&key, "shell", &serde_json::json!({"command": command_line(command)}));
        let mut recording = Recording { world, home, root, cwd: current_folder()?, recorders, call };
        recording.record(Action::ParallelTurnStart { prompt });
        recording.record(Action::CallStart { call: recording.call.clone() });
        Ok(recording)
    }

    fn record(&mut self, action: Action) -> Option<u32> {
        let (agent, session) = (RUN_SESSION.into(), RUN_SESSION.into());
        let (turn, cwd) = (Some(self.call.key.clone()), Some(self.cwd.clone()));
        let event = HostEvent { agent, session, turn, subagent: None, cwd, transcript: None, action };
        let mut dispatcher =
            Dispatcher { system: &*self.world, home: &self.home, recorders: &mut self.recorders };
        let dispatched = dispatcher.dispatch(&self.root, event, self.world.now());
        let (receipt, _) = dispatched.inspect_err(|error| warn(&error.message)).ok()?;
        receipt.warning.inspect(|warning| warn(warning));
        receipt.turn
    }

    fn end(mut self) {
        let (call, immediate) = (self.call.clone(), self.call.reach == WriteScope::Anywhere);
        self.record(Action::CallEnd { call, duration: None, original: None, unexplained: false });
        let turn = self.record(Action::TurnEnd { interrupted: false, immediate });
        let summary = turn
            .filter(|_| io::stderr().is_terminal())
            .and_then(|turn| open_root(&self.root).ok()?.review.turn(turn).ok());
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
        let recording = Recording::start(filter_prompt(&prompt).text.into(), &self.command)
            .inspect_err(|stop| warn(&format!("This command is not recorded. {}", stop.message)));
        let program = &self.command[0];
        let ended = run_to_end(process::command(program).args(&self.command[1..]));
        if let Ok(recording) = recording {
            recording.end();
        }
        ended.map_err(|cause| cannot_run(program, cause))
    }
}
