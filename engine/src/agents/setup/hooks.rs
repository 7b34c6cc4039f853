//! Our handlers: what they say, and where they stand in an agent's settings.

use super::command_line::{command_line, is_hook_of};
use super::files::SettingsFile;
use crate::world::Platform;
use crate::{Error, Result};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use turnback_core::agents::{Adapter, Event, EventKind, HookCommand, Launch, Layout, Quirk, SERVER_NAME};

/// By event.
pub type Handlers = BTreeMap<&'static str, Vec<Value>>;

/// Whether the agent is not recorded properly without a hook at this event.
pub fn is_needed(agent: &Adapter, event: &Event) -> bool {
    event.server_fields.is_some() || !agent.has(Quirk::HooksCallServer)
}

pub struct HandlerMaker<'a> {
    pub agent: &'a Adapter,
    pub platform: Platform,
    pub launch: &'a Launch,
    pub handler: fn(HookCommand) -> Value,
}

impl HandlerMaker<'_> {
    /// With a server, an agent that can call it does so in place of starting a process.
    pub fn handlers(&self, with_server: bool) -> Handlers {
        let calls_server = with_server && self.agent.has(Quirk::HooksCallServer);
        let of_event = |event: &Event| match (calls_server, event.server_fields, event.kind) {
            (false, ..) => vec![self.command(event, &[])],
            (true, None, _) => Vec::new(),
            (
                true,
                Some(fields),
                EventKind::Prompt | EventKind::SubagentEnd | EventKind::TurnEnd | EventKind::Interrupt,
            ) => vec![self.call(event, fields), self.command(event, &["--standby"])],
            (true, Some(fields), _) => vec![self.call(event, fields)],
        };
        let handlers = self.agent.events.iter().map(|event| (event.name, of_event(event)));
        handlers.filter(|(_, handlers)| !handlers.is_empty()).collect()
    }

    fn command(&self, event: &Event, flags: &[&str]) -> Value {
        let launch = self.launch.with_args(&["hook", self.agent.name]).with_args(flags);
        (self.handler)(HookCommand {
            event: event.name,
            line: command_line(self.platform, &launch),
            seconds: timeout_of(event),
            windows: self.platform == Platform::Windows,
        })
    }

    fn call(&self, event: &Event, fields: &str) -> Value {
        let mut input = Value::Null;
        for path in "hook_event_name session_id cwd transcript_path".split(' ').chain(fields.split(' ')) {
            *path.split('.').fold(&mut input, |outer, name| &mut outer[name]) = format!("${{{path}}}").into();
        }
        let (tool, timeout) = (self.agent.hook_tool(), timeout_of(event));
        json!({"type": "mcp_tool", "server": SERVER_NAME, "tool": tool, "input": input, "timeout": timeout})
    }
}

/// In seconds: past the wait for a first capture, or the most that Codex allows.
fn timeout_of(event: &Event) -> u32 {
    if matches!(event.name, "Interrupt" | "SessionEnd") { 3 } else { 60 }
}

pub fn line_of(handler: &Value) -> Option<&str> {
    ["command", "bash", "powershell"].iter().find_map(|key| handler[key].as_str())
}

fn is_ours(handler: &Value, agent: &Adapter) -> bool {
    match line_of(handler) {
        Some(line) => is_hook_of(line, agent.name),
        None => handler["tool"] == agent.hook_tool() && handler["server"] == SERVER_NAME,
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Puts `handlers` in the place of all that were ours.
pub fn set_hooks(
    settings: &mut SettingsFile,
    agent: &Adapter,
    layout: Layout,
    handlers: Handlers,
) -> Result<()> {
    if layout == Layout::List {
        return settings.edit("hooks", json!([]), |hooks| {
            let ours: Vec<Value> = handlers.into_values().flatten().collect();
            let kept = list(hooks).iter().filter(|it| !is_ours(it, agent) || ours.contains(it));
            *hooks = kept.chain(ours.iter().filter(|it| !list(hooks).contains(it))).cloned().collect();
            Ok(())
        });
    }
    if layout == Layout::Versioned && !handlers.is_empty() && settings.value["version"].is_null() {
        settings.value["version"] = 1.into();
    }
    let path = settings.file.path.clone();
    settings.edit("hooks", json!({}), |hooks| {
        let events = hooks.as_object_mut().expect("it is of the empty value's kind");
        let names: BTreeSet<String> =
            events.keys().cloned().chain(handlers.keys().map(|&it| it.into())).collect();
        for name in names {
            let ours = handlers.get(&*name).map_or(&[][..], Vec::as_slice);
            let entries = events.get(&name).unwrap_or(&Value::Null);
            if !(ours.is_empty() || entries.is_array() || entries.is_null()) {
                return Err(Error::failure(format!("In {path}, \"hooks.{name}\" is not a list.")));
            }
            let merged = match layout {
                Layout::Groups => merge_groups(list(entries), agent, ours),
                _ => replace_ours(list(entries), agent, ours),
            };
            if !merged.is_empty() {
                events.insert(name, merged.into());
            } else if !list(entries).is_empty() {
                events.remove(&name);
            }
        }
        Ok(())
    })
}

/// Ours go where they were, or last.
fn replace_ours(handlers: &[Value], agent: &Adapter, ours: &[Value]) -> Vec<Value> {
    let (above, below) = handlers.split_at(handlers.iter().take_while(|it| !is_ours(it, agent)).count());
    above.iter().chain(ours).chain(below.iter().filter(|it| !is_ours(it, agent))).cloned().collect()
}

fn merge_groups(groups: &[Value], agent: &Adapter, mut unplaced: &[Value]) -> Vec<Value> {
    // Each group, and whether it held only ours and now holds nothing.
    let mut merged = Vec::new();
    for mut group in groups.iter().cloned() {
        let held_ours = list(&group["hooks"]).iter().any(|it| is_ours(it, agent));
        if held_ours {
            group["hooks"] = replace_ours(list(&group["hooks"]), agent, std::mem::take(&mut unplaced)).into();
        }
        merged.push((held_ours && list(&group["hooks"]).is_empty(), group));
    }
    merged.extend((!unplaced.is_empty()).then(|| (false, json!({"hooks": unplaced}))));
    // An agent that knows approved hooks by their position must find the user's own where they were.
    let last_in_use = merged.iter().rposition(|(is_emptied, _)| !is_emptied);
    let holds_place = |index| agent.has(Quirk::HooksNeedApproval) && Some(index) < last_in_use;
    let kept =
        merged.into_iter().enumerate().filter(|(index, (is_emptied, _))| !is_emptied || holds_place(*index));
    kept.map(|(_, (_, group))| group).collect()
}

pub struct PlacedHook<'a> {
    pub event: &'a str,
    /// Its group's index, and its own.
    pub position: (usize, usize),
    pub matcher: &'a Value,
    pub handler: &'a Value,
}

/// Our handlers, as they stand in an agent's settings.
pub fn placed_hooks<'a>(settings: &'a SettingsFile, agent: &Adapter) -> Vec<PlacedHook<'a>> {
    let hooks = &settings.value["hooks"];
    let by_event = hooks.as_object().into_iter().flatten().map(|(event, entries)| (&**event, list(entries)));
    let listed =
        list(hooks).iter().map(|it| (it["event"].as_str().unwrap_or_default(), std::slice::from_ref(it)));
    let mut placed = Vec::new();
    for (event, entries) in by_event.chain(listed) {
        for (group, entry) in entries.iter().enumerate() {
            let handlers = entry.get("hooks").map_or(std::slice::from_ref(entry), list);
            placed.extend(handlers.iter().enumerate().filter(|(_, it)| is_ours(it, agent)).map(
                |(index, handler)| PlacedHook {
                    event,
                    position: (group, index),
                    matcher: &entry["matcher"],
                    handler,
                },
            ));
        }
    }
    placed
}
