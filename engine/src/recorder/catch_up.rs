//! Listing what calls that never reported their end have changed.

use super::Recorder;
use super::attribution::logged_ending;
use crate::snapshot::Need;
use crate::{Result, journal};
use turnback_core::history::{Call, Phase};
use turnback_core::record::Cause;

/// A log can show an end a moment before the end's own event arrives.
const EVENT_DELAY_MS: f64 = 1000.0;

impl Recorder {
    fn open_calls(&self) -> Result<Vec<Call>> {
        let mut calls = self.context.store.live_calls(self.context.now())?;
        calls.retain(|call| call.phase == Phase::Open);
        Ok(calls)
    }

    pub fn need_to_catch_up(&self) -> Result<Option<Need>> {
        Ok((!self.context.store.live_calls(self.context.now())?.is_empty()).then_some(Need::SUSPECTS))
    }

    /// Whether an agent's log shows the end of a call that has reported none.
    pub fn has_unreported_end(&self) -> Result<bool> {
        let has_ended = |call: &Call| {
            logged_ending(&self.context, call).is_some_and(|end| end.at < self.context.now() - EVENT_DELAY_MS)
        };
        Ok(self.open_calls()?.iter().any(has_ended))
    }

    /// The user is at the controls, so calls that are still open have probably been cancelled.
    pub fn catch_up(&self) -> Result<()> {
        if !self.context.is_recorded() {
            return Ok(());
        }
        if journal::is_open(&self.context)? {
            self.with_snapshotter(|_| Ok(()))?;
        }
        let Some(need) = self.need_to_catch_up()? else { return Ok(()) };
        let surveyed = self.survey(need)?;
        self.snapshot_named(self.open_calls()?.iter().flat_map(|call| &call.paths), true, &Cause::default())?;
        self.snapshot(&Cause { settle: true, ..Cause::default() }, &surveyed, self.context.now()).map(drop)
    }
}
