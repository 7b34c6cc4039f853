//! The four methods of the Model Context Protocol that a server of tools needs.
//!
//! Hook payloads pass through as the agent spelled them: a parser that checks them would refuse one that holds
//! half an emoji.

use super::Server;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use turnback_core::agents::{ADAPTERS, SERVER_NAME};
use turnback_engine::Result;
use turnback_engine::history::{ToolContext, tools};

/// Newest first.
const VERSIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

const PARSE_ERROR: i32 = -32700;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;

#[derive(Deserialize)]
struct Message<'a> {
    id: Option<Value>,
    method: Option<String>,
    #[serde(borrow)]
    params: Option<Params<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Params<'a> {
    protocol_version: String,
    name: String,
    #[serde(borrow)]
    arguments: Option<&'a RawValue>,
    #[serde(rename = "_meta")]
    meta: Value,
}

fn failed(id: Value, code: i32, message: String) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
}

fn text_result(text: &str, is_error: bool) -> Value {
    let mut result = json!({"content": [{"type": "text", "text": text}]});
    if is_error {
        result["isError"] = true.into();
    }
    result
}

fn tool_list() -> Value {
    let described = tools().iter().map(|tool| {
        json!({
            "name": tool.name,
            "description": tool.description,
            "inputSchema": tool.input_schema,
            "annotations": {"readOnlyHint": tool.read_only, "destructiveHint": tool.destructive, "openWorldHint": false},
        })
    });
    json!({"tools": described.collect::<Value>()})
}

impl Server {
    /// Nothing for a notification.
    pub(super) fn answer(&mut self, line: &[u8]) -> Option<Value> {
        let Message { id, method, params } = match serde_json::from_slice(line) {
            Ok(message) => message,
            Err(_) if line.trim_ascii().is_empty() => return None,
            Err(error) => return Some(failed(Value::Null, PARSE_ERROR, error.to_string())),
        };
        let (id, method, params) = (id?, method?, params.unwrap_or_default());
        let result = match method.as_str() {
            "initialize" => {
                self.settle_in();
                json!({
                    "protocolVersion": VERSIONS.into_iter().find(|it| *it == params.protocol_version).unwrap_or(VERSIONS[0]),
                    "capabilities": {"tools": {}},
                    "serverInfo": {"name": SERVER_NAME, "version": env!("CARGO_PKG_VERSION")},
                })
            }
            "ping" => json!({}),
            "tools/list" => tool_list(),
            "tools/call" => match self.call_tool(&params) {
                Some(result) => result,
                None => {
                    return Some(failed(
                        id,
                        INVALID_PARAMS,
                        format!("There is no tool named {}.", params.name),
                    ));
                }
            },
            _ => return Some(failed(id, METHOD_NOT_FOUND, "Method not found".into())),
        };
        Some(json!({"jsonrpc": "2.0", "id": id, "result": result}))
    }

    fn call_tool(&mut self, Params { name, arguments, meta, .. }: &Params) -> Option<Value> {
        let arguments = arguments.map_or("{}", RawValue::get);
        if let Some(agent) = ADAPTERS.into_iter().find(|agent| agent.hook_tool() == *name) {
            let output =
                self.hooks.handle(agent, arguments.as_bytes(), meta["threadId"].as_str(), self.world.now());
            return Some(text_result(&output, false));
        }
        tools().iter().any(|tool| tool.name == *name).then(|| match self.run_tool(name, arguments) {
            Ok(text) => text_result(&text, false),
            Err(error) => text_result(&error.message, true),
        })
    }

    fn run_tool(&mut self, name: &str, arguments: &str) -> Result<String> {
        let arguments = serde_json::from_str(arguments)
            .map_err(|error| turnback_engine::Error::bad_request(error.to_string()))?;
        let (session, root) = match self.hooks.latest() {
            Some((session, root)) => (Some(session.to_owned()), root.to_owned()),
            None => (None, self.start_root()?),
        };
        // An agent may have been told to start the server outside its project.
        let cwd = self.world.current_folder().ok().filter(|cwd| self.world.platform().is_within(cwd, &root));
        self.hooks.recorders.at(&root)?.run_tool(
            name,
            arguments,
            &ToolContext { cwd, session, by_user: false },
        )
    }
}
