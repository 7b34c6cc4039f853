//! The one table of tool names and argument spellings. A tool that is missing here may change any
//! file, which costs a look at the tree and loses nothing.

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
    "file_text",
    "code_edit",
    "CodeContent",
];
/// Lists of replacements, each with a path of its own or the call's.
pub const EDIT_LIST: &[&str] = &["edits", "replacements"];
pub const PATCH_TEXT: &[&str] = &["command", "input", "patch", "patchText"];
pub const COMMAND_LINE: &[&str] = &["command", "cmd"];

const FILE: &str = "\
    Write Edit MultiEdit NotebookEdit \
    write edit multi_edit str_replace_editor str_replace_based_edit_tool \
    replace_string_in_file multi_replace_string_in_file edit_file create_file write_file write_to_file";

const SHELL: &str = "Bash PowerShell bash pwsh shell shell_command exec_command";

const PASSIVE_IN_CLAUDE_CODE: &str = "\
    Read Glob Grep LS LSP WebFetch WebSearch ToolSearch AskUserQuestion EnterPlanMode ExitPlanMode \
    Agent Task Workflow SendMessage TodoWrite TaskCreate TaskGet TaskUpdate TaskList TaskOutput TaskStop \
    CronList ScheduleWakeup PushNotification ReadNotifications \
    ListMcpResourcesTool ReadMcpResourceTool ReadMcpResourceDirTool";

const PASSIVE_IN_CODEX: &str = "\
    update_plan view_image web_search tool_search request_user_input request_permissions \
    list_mcp_resources list_mcp_resource_templates read_mcp_resource \
    spawn_agent wait_agent close_agent resume_agent send_input followup_task";

const PASSIVE_IN_DSH: &str = "\
    read read_image glob grep web_fetch skill todo_write ask_user_question exit_plan_mode \
    create_goal get_goal update_goal job_list job_kill \
    run_code workflow ralph subagent subagent_fork send_message list_agents interrupt_agent";

/// Turnback's own tools, as the agents name those of an MCP server. What they write records itself.
const OWN_PREFIX: &str = "mcp__turnback__";
/// Codex runs this namespace and the tool's name together.
const SUBAGENT_NAMESPACE: &str = "collaboration";

pub fn kind_of(tool: &str) -> ToolKind {
    let name = tool.strip_prefix(SUBAGENT_NAMESPACE).unwrap_or(tool);
    let is_in = |list: &str| list.split(' ').any(|listed| listed == name);
    if name == "apply_patch" {
        ToolKind::Patch
    } else if is_in(FILE) {
        ToolKind::File
    } else if is_in(SHELL) {
        ToolKind::Shell
    } else if name.starts_with(OWN_PREFIX)
        || [PASSIVE_IN_CLAUDE_CODE, PASSIVE_IN_CODEX, PASSIVE_IN_DSH].into_iter().any(is_in)
    {
        ToolKind::Passive
    } else {
        ToolKind::Unknown
    }
}
