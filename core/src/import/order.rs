//! Which session each log counts towards, and the order to read them in.

use super::LogHeader;
use std::collections::HashMap;

/// Of subagents that start subagents.
const MAX_DEPTH: u32 = 64;

#[derive(Clone)]
pub struct FoundLog {
    pub path: String,
    pub header: LogHeader,
    pub size: u64,
    pub made_at: f64,
}

pub struct SessionLog {
    pub log: FoundLog,
    /// The session that its calls count towards: for a subagent, the one that the user talked to.
    pub session: String,
    /// Where that session began.
    pub cwd: String,
}

/// Sessions before their subagents, and older ones before the forks that repeat their turns.
pub fn session_logs(logs: &[FoundLog]) -> Vec<SessionLog> {
    let by_id: HashMap<&str, &LogHeader> =
        logs.iter().map(|log| (&*log.header.session, &log.header)).collect();
    let place = |log: &FoundLog| {
        let (mut top, mut depth) = (&log.header, 0);
        // The bound ends a circle of parents, which only damage makes.
        while let Some(parent) =
            top.parent.as_deref().and_then(|id| by_id.get(id)).filter(|_| depth < MAX_DEPTH)
        {
            (top, depth) = (parent, depth + 1);
        }
        (depth, SessionLog { log: log.clone(), session: top.session.clone(), cwd: top.cwd.clone() })
    };
    let mut placed: Vec<_> = logs.iter().map(place).collect();
    placed.sort_by_key(|(depth, own)| (*depth, own.log.header.is_fork, (own.log.made_at * 1000.0) as i64));
    placed.into_iter().map(|(_, log)| log).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn log(session: &str, parent: Option<&str>, is_fork: bool, made_at: f64) -> FoundLog {
        let (session, parent, cwd) = (session.into(), parent.map(String::from), format!("/{session}"));
        let header = LogHeader { agent: "dsh".into(), session, parent, cwd, is_fork, unique_keys: false };
        FoundLog { path: String::new(), header, size: 0, made_at }
    }

    #[test]
    fn subagents_follow_the_session_that_the_user_talked_to() {
        let logs = [
            log("inner", Some("sub"), false, 0.0),
            log("sub", Some("main"), false, 1.0),
            log("fork", None, true, 2.0),
            log("orphan", Some("gone"), false, 4.0),
            log("main", None, false, 3.0),
            log("circle", Some("circle"), false, 0.0),
        ];
        let shown = session_logs(&logs).into_iter().map(|own| own.log.header.session + &own.cwd);
        let expected = ["main/main", "orphan/orphan", "fork/fork", "sub/main", "inner/main", "circle/circle"];
        assert_eq!(shown.collect::<Vec<_>>(), expected);
    }
}
