//! The tools that write, and the spellings of their arguments. Agents borrow these from each other, so one
//! table serves all. A tool that is not known may change any file, which costs a snapshot and loses nothing.

use super::{ADAPTERS, Adapter};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ToolKind {
    /// Changes the files that its arguments name.
    File,
    /// Takes a patch in the `apply_patch` format.
    Patch,
    /// Runs a command line.
    Shell,
    /// Only reads, asks, plans or starts a subagent, or runs other tools that report themselves.
    Passive,
    Unknown,
}

pub const PATH: &[&str] = &["file_path", "filePath", "path", "notebook_path", "target_file", "TargetFile"];
pub const BEFORE: &[&str] = &["old_string", "oldString", "old_str", "old_text", "oldText"];
pub const AFTER: &[&str] = &[
    "new_string",
    "newString",
    "new_str",
    "new_text",
    "newText",
    "insert_text",
    "new_source",
    "content",
    "contents",
    "file_text",
    "code_edit",
    "CodeContent",
];
/// Lists of replacements, each with a path of its own or the call's.
pub const EDIT_LIST: &[&str] = &["edits", "replacements"];
pub const PATCH_TEXT: &[&str] = &["command", "input", "patch", "patchText"];
pub const COMMAND_LINE: &[&str] = &["command", "cmd"];
pub const WORKING_FOLDER: &[&str] = &["workdir", "dir_path", "directory", "cwd", "working_directory"];

const FILE: &str = "\
    Write Edit MultiEdit NotebookEdit StrReplace Delete \
    write edit replace multi_edit notebook_edit str_replace_editor str_replace_based_edit_tool \
    replace_string_in_file multi_replace_string_in_file edit_file create_file write_file write_to_file";

const SHELL: &str =
    "Bash PowerShell Shell bash pwsh shell shell_command exec_command run_shell_command run_in_terminal";

const PASSIVE_IN_DSH: &str = "\
    read read_image glob grep web_fetch skill todo_write ask_user_question exit_plan_mode \
    create_goal get_goal update_goal job_list job_kill \
    run_code workflow ralph subagent subagent_fork send_message list_agents interrupt_agent";

/// Turnback's own tools, as the agents name those of an MCP server. What they write records itself.
const OWN_PREFIXES: [&str; 4] = ["mcp__turnback__", "mcp_turnback_", "turnback_", "turnback-"];
/// Codex runs this namespace and the tool's name together.
const SUBAGENT_NAMESPACE: &str = "collaboration";

fn is_in(list: &str, tool: &str) -> bool {
    list.split(' ').any(|listed| listed == tool)
}

impl Adapter {
    pub(super) fn is_passive(&self, tool: &str) -> bool {
        let name = tool.strip_prefix(SUBAGENT_NAMESPACE).unwrap_or(tool);
        is_in(self.passive_tools, name) || OWN_PREFIXES.iter().any(|own| name.starts_with(own))
    }
}

/// By the name alone, whichever agent's tool it is.
pub fn kind_of(tool: &str) -> ToolKind {
    if tool == "apply_patch" {
        ToolKind::Patch
    } else if is_in(FILE, tool) {
        ToolKind::File
    } else if is_in(SHELL, tool) {
        ToolKind::Shell
    } else if is_in(PASSIVE_IN_DSH, tool) || ADAPTERS.iter().any(|agent| agent.is_passive(tool)) {
        ToolKind::Passive
    } else {
        ToolKind::Unknown
    }
}
