//! The reading that comes before a snapshot: finishing the capture, then finding suspects. It can be long, so
//! it goes in steps, between which a JavaScript host runs its event loop.

use super::{Captured, Coverage, Scan};
use crate::Result;
use crate::context::WorkspaceContext;
use crate::watcher::Drained;
use std::collections::BTreeSet;
use turnback_core::history::IncompleteReason;
use turnback_core::paths;
use turnback_core::wire::{apply, wire};

/// A step's share of a scan: some milliseconds of a host's time, and enough to share among threads.
const PATHS_AT_ONCE: usize = 8192;
const PATHS_AT_ONCE_UNINTERRUPTED: usize = 1 << 16;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Need {
    /// Until when to wait for the capture, if at all.
    pub capture_until: Option<f64>,
    /// The same for ignored and large files, which come after the source.
    pub ignored_until: f64,
    /// Find what has changed anywhere in the tree.
    pub suspects: bool,
    /// Scan for that even if a watcher vouches, which also finds what it missed.
    pub thorough: bool,
}

impl Need {
    pub const SUSPECTS: Need =
        Need { capture_until: None, ignored_until: 0.0, suspects: true, thorough: false };
    pub const CAPTURE: Need = Need {
        capture_until: Some(f64::INFINITY),
        ignored_until: f64::INFINITY,
        suspects: false,
        thorough: false,
    };
    pub const EVERYTHING: Need = Need { ignored_until: 0.0, suspects: true, ..Need::CAPTURE };
}

/// What the host should do before the next step.
#[apply(wire)]
#[derive(Copy)]
pub enum Wait {
    /// Let other work run, if it is time to.
    Breather,
    /// Run its event loop, for work on other threads.
    EventLoop,
    /// Pass the watcher's barrier.
    Barrier,
}

#[derive(Default)]
pub struct Surveyed {
    /// Why the record may lack changes.
    pub incomplete: Option<IncompleteReason>,
    /// Nothing if they were not asked for.
    pub suspects: Option<BTreeSet<String>>,
    /// What the watcher reported, if it vouches for having reported everything.
    pub reported: Option<BTreeSet<String>>,
}

impl Surveyed {
    /// Whether the watcher should have reported this change, and did not.
    pub fn was_missed(&self, path: &str) -> bool {
        let is_under = |reported: &BTreeSet<String>| {
            paths::ancestors(path).chain([path, ""]).any(|own| reported.contains(own))
        };
        self.reported.as_ref().is_some_and(|reported| !is_under(reported))
    }
}

enum Stage {
    Capture,
    Drain { has_waited: bool },
    Scan(Scan),
    Done,
}

pub struct Survey {
    pub need: Need,
    stage: Stage,
    pub found: Surveyed,
}

impl Survey {
    pub fn new(need: Need) -> Survey {
        Survey { need, stage: Stage::Capture, found: Surveyed::default() }
    }

    /// Nothing once it is done. With `may_block`, no event loop runs before the next step.
    pub fn advance(
        &mut self,
        context: &WorkspaceContext,
        coverage: &Coverage,
        may_block: bool,
    ) -> Result<Option<Wait>> {
        loop {
            self.stage = match &mut self.stage {
                Stage::Capture => {
                    if let Some(wait) = self.capture(context, coverage, may_block)? {
                        return Ok(Some(wait));
                    }
                    if self.need.suspects { Stage::Drain { has_waited: false } } else { Stage::Done }
                }
                Stage::Drain { has_waited } => {
                    let drained = context.watcher.borrow_mut().drain();
                    match drained {
                        Drained::NeedsEventLoop if !may_block && !std::mem::replace(has_waited, true) => {
                            return Ok(Some(Wait::Barrier));
                        }
                        Drained::Paths(paths) => self.found.reported = Some(paths),
                        _ => {}
                    }
                    Stage::Scan(match self.found.reported.as_ref().filter(|_| !self.need.thorough) {
                        Some(paths) => Scan::of(context, paths.iter().map(String::as_str))?,
                        None => context.store.tree.load().and_then(|()| Scan::whole(context))?,
                    })
                }
                Stage::Scan(scan) => {
                    scan.advance(
                        context,
                        if may_block { PATHS_AT_ONCE_UNINTERRUPTED } else { PATHS_AT_ONCE },
                    )?;
                    if !scan.is_done() {
                        return Ok(Some(Wait::Breather));
                    }
                    self.found.suspects = Some(std::mem::take(&mut scan.suspects));
                    Stage::Done
                }
                Stage::Done => return Ok(None),
            };
        }
    }

    fn capture(
        &mut self,
        context: &WorkspaceContext,
        coverage: &Coverage,
        may_block: bool,
    ) -> Result<Option<Wait>> {
        if let Some(deadline) = self.need.capture_until {
            match coverage.advance(context, may_block)? {
                Captured::Wholly => {}
                _ if context.now()
                    >= if coverage.has_source() { self.need.ignored_until } else { deadline } =>
                {
                    let was_wanted = !coverage.has_source() || self.need.ignored_until > 0.0;
                    self.found.incomplete =
                        (was_wanted && !coverage.has_names()).then_some(IncompleteReason::CaptureUnfinished);
                }
                Captured::Partly => return Ok(Some(Wait::Breather)),
                Captured::AwaitingCompression => return Ok(Some(Wait::EventLoop)),
            }
        }
        self.found.incomplete = coverage.limit(context)?.or(self.found.incomplete);
        Ok(None)
    }
}
