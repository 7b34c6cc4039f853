//! The tools that a host can offer a model. The SDK reads the same table of those about versions.

use crate::{Error, Result, Workspace};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::sync::LazyLock;
use turnback_core::query::{self, Answer, History};
use turnback_core::wire::{apply, wire};

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tool {
    pub name: String,
    pub description: String,
    pub input_schema: Value,
    /// It changes no file.
    pub read_only: bool,
    /// The host should ask the user before each call.
    #[serde(default)]
    pub destructive: bool,
}

pub fn tools() -> &'static [Tool] {
    static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
        let tables = [include_str!("tools.json"), include_str!("turn-tools.json")].into_iter();
        tables.flat_map(|table| serde_json::from_str::<Vec<_>>(table).expect("it is well formed")).collect()
    });
    &TOOLS
}

#[apply(wire)]
#[derive(Default)]
#[serde(default)]
pub struct ToolContext {
    /// The folder that relative paths start from. The root by default.
    pub cwd: Option<String>,
    /// The session that is calling, as in its events. A revert becomes an edit of its running turn.
    pub session: Option<String>,
    /// A person is calling, so no secret is withheld, and a revert belongs to no agent's turn.
    pub by_user: bool,
}

impl ToolContext {
    pub fn of_user(cwd: Option<&str>) -> ToolContext {
        ToolContext { cwd: cwd.map(str::to_owned), session: None, by_user: true }
    }
}

pub(super) fn arguments<T: DeserializeOwned>(given: Value) -> Result<T> {
    query::arguments(given).map_err(Error::bad_request)
}

impl Workspace {
    /// Checks the arguments itself. The answer, and an error's message, are text for the model.
    pub fn run_tool(&self, name: &str, args: Value, caller: &ToolContext) -> Result<String> {
        match name {
            "timeline_versions" => self.run_question(query::timeline_versions, args, caller),
            "diff_versions" => self.run_question(query::diff_versions, args, caller),
            "read_version" => self.run_question(query::read_version, args, caller),
            "search_versions" => self.run_question(query::search_versions, args, caller),
            "check_version" => self.run_question(query::check_version, args, caller),
            "revert_file" => self.revert_file(&self.prepare_revert(args, caller)?, caller),
            "list_turns" => self.list_turns(arguments(args)?, caller),
            "undo_turn" => self.undo_turn(arguments(args)?, caller),
            _ => Err(Error::bad_request(format!("Unknown tool: {name}"))),
        }
    }

    fn run_question<Args: DeserializeOwned>(
        &self,
        question: fn(&Args, &dyn History) -> Answer,
        args: Value,
        caller: &ToolContext,
    ) -> Result<String> {
        let args = arguments(args)?;
        self.ask(caller, |history| question(&args, history))
    }
}
