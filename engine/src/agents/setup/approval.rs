//! Whether Codex will run our hooks. This only reads what Codex wrote when the user approved them.

use super::Wiring;
use super::hooks::PlacedHook;
use serde_json::json;
use turnback_core::agents::{Quirk, merged};

pub const HOW_TO_APPROVE: &str =
    "Codex skips hooks until you approve them: start Codex, enter /hooks, and trust Turnback's.";

impl Wiring<'_> {
    pub(super) fn needs_approval(&self) -> bool {
        if !self.agent.has(Quirk::HooksNeedApproval) {
            return false;
        }
        let (platform, path) = (self.system.platform(), &self.hook_settings().file.path);
        let real_folder =
            platform.parent(path).and_then(|folder| self.system.files().real_path(&folder).ok());
        let real_path = real_folder.map(|folder| platform.resolve(&folder, &platform.file_name(path)));
        let is_approved = |hook: &PlacedHook, path: &String| {
            let key = format!("{path}:{}:{}:{}", snake_case(hook.event), hook.position.0, hook.position.1);
            let state = &self.servers.value["hooks"]["state"][key];
            state["trusted_hash"] == self.digest_of(hook) && state["enabled"] != false
        };
        let paths = || std::iter::once(path).chain(&real_path);
        !self.placed_hooks().iter().all(|hook| paths().any(|path| is_approved(hook, path)))
    }

    /// Codex hashes the hook with its defaults filled in, as JSON with sorted keys.
    fn digest_of(&self, PlacedHook { event, matcher, handler, .. }: &PlacedHook) -> String {
        let defaults = if handler["type"] == "command" { json!({"async": false}) } else { json!({}) };
        let mut group =
            json!({"event_name": snake_case(event), "hooks": [merged(defaults, (*handler).clone())]});
        if !matcher.is_null() {
            group["matcher"] = (*matcher).clone();
        }
        group.sort_all_objects();
        let digest = self.system.sha256(group.to_string().as_bytes());
        format!("sha256:{}", digest.map(|byte| format!("{byte:02x}")).concat())
    }
}

fn snake_case(name: &str) -> String {
    let spell = |letter: char| if letter.is_uppercase() { format!("_{letter}") } else { letter.to_string() };
    name.chars().map(spell).collect::<String>().trim_start_matches('_').to_lowercase()
}
