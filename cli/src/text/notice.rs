//! What a turn did that no undo takes back.

use super::capped;
use crate::terminal::{Style, paint, plain};
use turnback_core::notice::Notice;

const MAX_LISTED: usize = 20;

fn notice_text(notice: &Notice) -> Vec<String> {
    let (what, command) = (plain(&notice.text()), &notice.command);
    let way_back = command
        .as_ref()
        .map(|command| format!("  {} {}", paint(Style::Dim, "To take it back:"), plain(command)));
    vec![format!("  {} {what}{}", paint(Style::Yellow, "!"), way_back.unwrap_or_default())]
}

pub fn notices_text(notices: &[Notice]) -> Vec<String> {
    capped(notices, MAX_LISTED, "  ", notice_text)
}
