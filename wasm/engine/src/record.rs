use crate::export;
use crate::host::{VersionHost, asking};
use turnback_core::record::{self, Cause, Context, Findings, HostEvent, Sighting, reflog};

export! {
    /// A copy with every default filled in. Throws if the event is malformed.
    fn check_event as "checkEvent"(event: HostEvent as "HostEvent") -> "HostEvent" { event }
}

export! {
    fn approach as "approach"(
        event: HostEvent as "HostEvent", context: Context as "Context"; resident: bool
    ) -> "Approach | undefined" {
        record::approach(&event, &context, resident)
    }
}

export! {
    fn differences as "differences"(sightings: Vec<Sighting> as "Sighting[]") -> "Differences" {
        record::differences(sightings)
    }
}

export! {
    fn record as "record"(
        cause: Cause as "Cause", context: Context as "Context", findings: Findings as "Findings";
        now: f64, host: &VersionHost
    ) -> "Entries" {
        asking(host, |versions| record::record(&cause, &context, &findings, now, versions))?
    }
}

export! { fn commits_in as "commitsIn"(; reflog: &str) -> "Commit[]" { reflog::commits(reflog) } }
