//! What a hook prints.

use super::Hook;
use serde_json::{Value, json};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct HookReply {
    /// For the model.
    pub context: Option<String>,
    /// For the user.
    pub warning: Option<String>,
    /// Stops a call that is about to run, and tells the model why.
    pub denial: Option<String>,
}

impl HookReply {
    pub(super) fn decision(&self) -> Option<&'static str> {
        self.denial.as_ref().map(|_| "deny")
    }
}

/// The form that Claude Code reads, and most others after it.
pub(super) fn nested_answer(event: &str, reply: &HookReply) -> Value {
    let specific = (reply.context.is_some() || reply.denial.is_some()).then(|| {
        json!({
            "hookEventName": event,
            "additionalContext": reply.context,
            "permissionDecision": reply.decision(),
            "permissionDecisionReason": reply.denial,
        })
    });
    json!({"hookSpecificOutput": specific, "systemMessage": reply.warning})
}

impl Hook {
    /// Empty if there is nothing to say.
    pub fn output(&self, reply: HookReply) -> String {
        let reply = HookReply { context: reply.context.filter(|_| self.takes_context), ..reply };
        let mut answer = (self.agent.answer)(self.name, &reply);
        drop_nulls(&mut answer);
        if answer == json!({}) { String::new() } else { answer.to_string() }
    }
}

fn drop_nulls(value: &mut Value) {
    if let Value::Object(fields) = value {
        fields.retain(|_, field| !field.is_null());
        fields.values_mut().for_each(drop_nulls);
    }
}
