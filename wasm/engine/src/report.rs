use crate::export;
use crate::host::{VersionHost, asking};
use turnback_core::report::{self, Circumstances, Reading, TurnReport};

export! {
    fn read_report as "readReport"(report: TurnReport as "TurnReport"; codex_log: &[u8]) -> "Reading" {
        report::read(&report, codex_log)
    }
}

export! {
    fn settle_report as "settleReport"(
        report: TurnReport as "TurnReport", reading: Reading as "Reading",
        known: Circumstances as "Circumstances"; host: &VersionHost
    ) -> "Settled" {
        asking(host, |versions| report::settle(&report, &reading, &known, versions))?
    }
}
