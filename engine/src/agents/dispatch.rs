//! Takes one event to its session's workspace, and to each other one that it concerns.

use super::delivery::{Delivery, Parts, Receipt, Recorders};
use super::reach::{Reach, Spread};
use crate::Result;
use crate::location::has_store;
use crate::store::PartState;
use crate::world::System;
use turnback_core::record::{Action, HostEvent};

pub struct Dispatcher<'a> {
    pub system: &'a dyn System,
    pub home: &'a str,
    pub recorders: &'a mut dyn Recorders,
}

impl Dispatcher<'_> {
    /// Gives the other workspaces of the event's turn too. `root` is the session's own.
    pub fn dispatch(&mut self, root: &str, mut event: HostEvent, at: f64) -> Result<(Receipt, Vec<String>)> {
        let original = event.clone();
        let cwd = event.cwd.clone();
        let reach = Reach { system: self.system, home: self.home, root };
        let Spread { elsewhere, uncaptured } = match &mut event.action {
            Action::CallStart { call } => reach.spread(call, cwd.as_deref(), true),
            Action::CallEnd { call, .. } => reach.spread(call, cwd.as_deref(), false),
            _ => Spread::default(),
        };
        let reached = elsewhere.keys().map(|root| (root.clone(), PartState::Reached));
        let folders = reached.chain(uncaptured.into_iter().map(|it| (it, PartState::Uncaptured))).collect();
        let mut receipt = self.recorders.deliver(root, &Delivery::Event { event, at, elsewhere: folders })?;

        if let Some(parts) = receipt.cut_off.take() {
            let action = Action::TurnEnd { interrupted: true, immediate: false };
            self.tell_parts(root, &parts, &HostEvent { action, ..original.clone() }, at, &mut receipt);
        }
        let Some(parts) = receipt.parts.take() else { return Ok((receipt, Vec::new())) };
        let is_news_everywhere = match original.action {
            Action::CallEnd { .. } => elsewhere.is_empty(),
            Action::TurnEnd { .. } | Action::SubagentEnd | Action::SessionEnd => true,
            _ => false,
        };
        if is_news_everywhere {
            self.tell_parts(root, &parts, &original, at, &mut receipt);
        }
        for (other, call) in elsewhere {
            let mut event = HostEvent { turn: Some(parts.key.clone()), ..original.clone() };
            *event.action.call_mut().expect("only a call reaches elsewhere") = call;
            let prompt = Some(parts.prompt.clone());
            self.deliver_part(root, &parts, &other, &Delivery::Part { event, at, prompt }, &mut receipt);
        }
        Ok((receipt, parts.roots))
    }

    /// Adds what the user has undone in these other workspaces.
    pub fn gather_notes(&mut self, session: &str, roots: &[String], receipt: &mut Receipt) {
        for root in roots.iter().filter(|root| has_store(self.system, self.home, root)) {
            self.deliver_aside(root, &Delivery::Note { session: session.to_owned() }, receipt);
        }
    }

    fn tell_parts(&mut self, root: &str, parts: &Parts, event: &HostEvent, at: f64, receipt: &mut Receipt) {
        for other in parts.roots.iter().filter(|other| has_store(self.system, self.home, other)) {
            let event = HostEvent { turn: Some(parts.key.clone()), ..event.clone() };
            self.deliver_part(root, parts, other, &Delivery::Part { event, at, prompt: None }, receipt);
        }
    }

    fn deliver_part(
        &mut self,
        root: &str,
        parts: &Parts,
        other: &str,
        part: &Delivery,
        receipt: &mut Receipt,
    ) {
        if self.deliver_aside(other, part, receipt) {
            self.deliver_aside(
                root,
                &Delivery::PartChanged { turn: parts.turn, root: other.to_owned() },
                receipt,
            );
        }
    }

    /// A fault in another workspace is only a warning here. Returns whether the turn has changed anything there.
    fn deliver_aside(&mut self, root: &str, delivery: &Delivery, receipt: &mut Receipt) -> bool {
        let answer = self.recorders.deliver(root, delivery).unwrap_or_else(|error| Receipt {
            warning: Some(format!("Turnback could not record this step: {error}")),
            ..Receipt::default()
        });
        let placed = |text: String| format!("In {root}: {text}");
        receipt.note = joined(receipt.note.take(), answer.note.map(placed));
        receipt.warning = receipt.warning.take().or(answer.warning.map(placed));
        receipt.denial = receipt.denial.take().or(answer.denial);
        answer.has_changed
    }
}

pub(super) fn joined(first: Option<String>, second: Option<String>) -> Option<String> {
    first.into_iter().chain(second).reduce(|first, second| format!("{first}\n\n{second}"))
}
