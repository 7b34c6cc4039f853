//! Reading the logs of DSH, Claude Code and Codex into turns, calls and edits, a chunk at a time.

pub(crate) mod changes;
mod claude;
pub(crate) mod codex;
mod commits;
mod dsh;
mod entry;
mod log_names;
mod order;
mod reader;
mod session;
mod zstd;

pub use commits::{Commit, CommitSide, SECOND, commit_edit, commits_of_turns, holds_edit};
pub use entry::{LogEntry, LogHeader, LoggedCall, LoggedTurn};
pub use log_names::logs_among;
pub use order::{FoundLog, SessionLog, session_logs};
pub use reader::LogReader;
