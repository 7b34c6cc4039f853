//! All that sets one agent apart from the others, as data. `adapters/` holds a value for each.

use super::HookReply;
use super::fields::Fields;
use crate::wire::{apply, wire};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// The MCP server's name in the agents' settings.
pub const SERVER_NAME: &str = "turnback";

pub struct Adapter {
    /// On the command line, and in the history.
    pub name: &'static str,
    pub title: &'static str,
    /// The commands that start it.
    pub programs: &'static [&'static str],
    pub folder: Folder,
    pub events: &'static [Event],
    /// The names of the tools that only read, ask or plan, or whose own calls are reported. With spaces between.
    pub passive_tools: &'static str,
    /// The payload's field that names the turn.
    pub turn_field: Option<&'static str>,
    /// The variable that holds the folder where the session began.
    pub project_variable: Option<&'static str>,
    /// Whether a payload comes from another agent, which reads this one's hooks beside its own.
    pub is_foreign: fn(&Fields) -> bool,
    /// What the hook prints, given the event's name.
    pub answer: fn(&str, &HookReply) -> Value,
    pub hooks: Hooks,
    pub servers: Servers,
    /// A setting, and the value of it that keeps all hooks from running.
    pub off_switch: Option<(&'static str, bool)>,
    pub quirks: &'static [Quirk],
}

impl Adapter {
    pub fn has(&self, quirk: Quirk) -> bool {
        self.quirks.contains(&quirk)
    }

    /// The unlisted tool that `mcp_tool` hooks call, with the fields of a payload as its arguments.
    pub fn hook_tool(&self) -> String {
        format!("{}-hook", self.name)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Quirk {
    /// Its hooks can call the MCP server, so no process starts for an event.
    HooksCallServer,
    /// It skips a hook until the user approves it, and knows an approved one by its position.
    HooksNeedApproval,
    /// It reads `$NAME` in its settings as a variable, and not only `${NAME}`.
    BareVariables,
    /// It may exit after an ordinary turn without reporting that turn's end.
    ExitsSilently,
    /// In a mode where it reports no start of a session, it reports no calls either.
    MayHideCalls,
    /// A session can be forked, and only the log tells from what.
    LogsForks,
    /// The model can type into a shell that is still running, and only the log tells.
    TypesIntoShells,
}

/// Where an agent keeps its settings and logs.
pub struct Folder {
    /// A variable that moves it, and the path from there.
    pub variable: Option<(&'static str, &'static str)>,
    /// From the user's home.
    pub default: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EventKind {
    SessionStart,
    Prompt,
    CallStart,
    CallEnd,
    SubagentStart,
    SubagentEnd,
    TurnEnd,
    Interrupt,
    SessionEnd,
}

type Test = fn(&Fields) -> bool;

#[derive(Clone, Copy)]
pub struct Event {
    pub name: &'static str,
    pub kind: EventKind,
    /// Whether the payload really is of this kind.
    pub applies: Test,
    /// Whether the model would get the answer's context. At other events, context fails the agent's
    /// validation, is dropped, or sends a finished turn back to work.
    pub takes_context: Test,
    /// The fields to ask for, with spaces between, if the event can be sent to the MCP server.
    pub server_fields: Option<&'static str>,
}

pub(super) const fn event(name: &'static str, kind: EventKind) -> Event {
    Event { name, kind, applies: |_| true, takes_context: |_| false, server_fields: None }
}

impl Event {
    pub(super) const fn only_if(self, applies: Test) -> Event {
        Event { applies, ..self }
    }

    pub(super) const fn with_context(self) -> Event {
        self.with_context_if(|_| true)
    }

    pub(super) const fn with_context_if(self, takes_context: Test) -> Event {
        Event { takes_context, ..self }
    }

    pub(super) const fn served(self, fields: &'static str) -> Event {
        Event { server_fields: Some(fields), ..self }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Json,
    JsonWithComments,
    /// With comments and trailing commas.
    LooseJson,
    Toml,
}

#[derive(Clone, Copy)]
pub struct SettingsPath {
    /// From the agent's folder.
    pub path: &'static str,
    /// From the user's home, if the file lies apart from the folder until the variable is set.
    pub default: Option<&'static str>,
    /// What the agent can read.
    pub syntax: Syntax,
}

pub(super) const fn file(path: &'static str, syntax: Syntax) -> SettingsPath {
    SettingsPath { path, default: None, syntax }
}

pub enum Hooks {
    /// Commands, under the key `hooks` of a settings file.
    Settings { file: SettingsPath, layout: Layout, handler: fn(HookCommand) -> Value },
    /// A script of ours, which the agent loads.
    Plugin { path: &'static str, source: &'static str },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// `{EVENT: [{hooks: [HANDLER]}]}`
    Groups,
    /// `{EVENT: [HANDLER]}`, beside `version: 1`.
    Versioned,
    /// `[HANDLER]`, where each names its `event`.
    List,
}

pub struct HookCommand<'a> {
    pub event: &'a str,
    pub line: String,
    pub seconds: u32,
    /// The line is for PowerShell.
    pub windows: bool,
}

impl HookCommand<'_> {
    pub(super) fn typed(self) -> Value {
        json!({"type": "command", "command": self.line, "timeout": self.seconds})
    }

    /// For an agent that must be told which shell to use.
    pub(super) fn typed_with_shell(self) -> Value {
        let shell = self.windows.then(|| json!({"shell": "powershell"}));
        merged(self.typed(), shell.unwrap_or_default())
    }
}

pub struct Servers {
    pub file: SettingsPath,
    /// Of the table of MCP servers.
    pub key: &'static str,
    pub entry: fn(&Launch) -> Value,
}

pub(super) const fn mcp_servers(file: SettingsPath) -> Servers {
    Servers { file, key: "mcpServers", entry: Launch::as_server }
}

/// How to start the command line. Its subcommand follows `args`.
#[apply(wire)]
pub struct Launch {
    pub program: String,
    #[serde(default)]
    pub args: Vec<String>,
    #[serde(default)]
    #[cfg_attr(feature = "typescript", tsify(type = "Record<string, string>"))]
    pub env: BTreeMap<String, String>,
}

impl Launch {
    pub fn with_args(&self, more: &[&str]) -> Launch {
        let args = self.args.iter().cloned().chain(more.iter().map(|&arg| arg.to_owned())).collect();
        Launch { args, ..self.clone() }
    }

    pub(super) fn as_server(&self) -> Value {
        json!({"command": self.program, "args": self.args, "env": self.env})
    }
}

/// The fields of both objects. The second's win.
pub fn merged(first: Value, second: Value) -> Value {
    let fields = |value| if let Value::Object(fields) = value { fields } else { Default::default() };
    fields(first).into_iter().chain(fields(second)).collect()
}
