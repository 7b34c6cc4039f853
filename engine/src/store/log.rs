//! Finding turns.

use super::Store;
use super::database::{ToSql, to_json};
use super::edits::{FROM_SNAPSHOT, WITHIN_PATH};
use crate::world::SqlValue;
use crate::{Error, Result};
use turnback_core::history::Turn;
use turnback_core::review::TurnChanges;
use turnback_core::session_id;
use turnback_core::wire::{apply, wire};

const MAX_SEARCH_BYTES: usize = 500;

#[apply(wire)]
#[derive(Default)]
#[serde(default)]
pub struct LogRequest {
    pub session: Option<String>,
    /// Only the turn that the host knows by this key. Needs `session`.
    pub key: Option<String>,
    pub turn: Option<u32>,
    /// Only turns that come before this one, for paging back.
    pub before: Option<u32>,
    /// Only the latest so many.
    pub limit: Option<u32>,
    /// Only turns in which this file, under any of its names, or one in this folder changed.
    pub path: Option<String>,
    /// Only turns that began at or after this time.
    pub since: Option<f64>,
    /// Only turns whose prompt holds this text, in any case.
    pub grep: Option<String>,
    /// Only turns that have each of these words in their prompt, a path or their session's id, in any case.
    pub search: Option<String>,
    /// Only turns with a change that is neither kept nor undone.
    pub pending: bool,
}

#[derive(serde::Deserialize)]
pub struct LogRow {
    pub turn: Turn,
    /// Rises whenever one of the turn's edits changes.
    pub serial: u32,
    /// Missing until it has been worked out for this serial.
    pub changes: Option<TurnChanges>,
    pub steps: u32,
}

/// SQLite's own `LIKE` knows the case of ASCII letters only.
fn glob_holding(text: &str) -> String {
    let class = |own: char| {
        let cases: String = own.to_lowercase().chain(own.to_uppercase()).collect();
        match own {
            '*' | '?' | '[' => format!("[{own}]"),
            _ if own.is_lowercase() || own.is_uppercase() => {
                format!("[{own}{}]", if cases.chars().count() == 2 { &cases } else { "" })
            }
            _ => own.to_string(),
        }
    };
    format!("*{}*", text.chars().map(class).collect::<String>())
}

impl Store {
    /// Oldest first. `former` are the earlier names of the request's path, each with the edit that ended it.
    pub fn log_rows(&self, request: &LogRequest, former: &[(String, u32)]) -> Result<Vec<LogRow>> {
        if [&request.grep, &request.search].into_iter().flatten().any(|text| text.len() > MAX_SEARCH_BYTES) {
            return Err(Error::bad_request(format!(
                "The text to look for is longer than {MAX_SEARCH_BYTES} bytes."
            )));
        }
        let turn = match &request.key {
            Some(key) => {
                let keyed = self.turn_by_key(request.session.as_deref().unwrap_or_default(), key)?;
                Some(keyed.map_or(0, |turn| turn.turn))
            }
            None => request.turn,
        };
        let path = request.path.clone().filter(|path| !path.is_empty());
        let names = path.map(|path| to_json(&[&[(path, u32::MAX)], former].concat()));
        let grep = request.grep.as_deref().map(glob_holding);
        let words: Vec<String> =
            request.search.iter().flat_map(|text| text.split_whitespace()).map(glob_holding).collect();
        let (pending, limit) = (request.pending.then_some(true), request.limit.map_or(-1.0, f64::from));
        // `@` stands for the filter's value.
        let filters: [(&str, &dyn ToSql); 7] = [
            ("session = @", &request.session),
            ("turn = @", &turn),
            (
                "(place, turn) < (SELECT place, turn FROM turns WHERE turn <= @ ORDER BY turn DESC LIMIT 1)",
                &request.before,
            ),
            (
                "turn IN (SELECT turn FROM json_each(@) AS name JOIN edits ON edits.id <= name.value ->> 1
                    AND edits.path >= name.value ->> 0 AND edits.path < (name.value ->> 0) || '0'
                    AND (edits.path = name.value ->> 0 OR edits.path > (name.value ->> 0) || '/'))",
                &names,
            ),
            ("place >= @", &request.since),
            ("turns.data ->> 'prompt' GLOB @", &grep),
            (
                "@ AND EXISTS (SELECT 1 FROM edits INDEXED BY pending_by_turn WHERE pending AND turn = turns.turn)",
                &pending,
            ),
        ];
        let has_word = "(turns.data ->> 'prompt' GLOB @ OR session GLOB @
            OR turn IN (SELECT turn FROM edits INDEXED BY edits_by_path WHERE path GLOB @))";
        let filters = filters.into_iter().chain(words.iter().map(|word| (has_word, word as &dyn ToSql)));
        let (conditions, mut values): (String, Vec<_>) = (filters
            .filter(|(_, value)| value.to_sql() != SqlValue::Null))
        .zip(1..)
        .map(|((condition, value), slot)| {
            (format!(" AND {}", condition.replace('@', &format!("?{slot}"))), value)
        })
        .unzip();
        values.push(&limit);
        let sql = format!(
            r#"SELECT '{{"turn":' || data || ',"serial":' || serial || ',"changes":' || ifnull(summary, 'null')
                || ',"steps":' || (SELECT count(*) FROM calls WHERE calls.turn = turns.turn) || '}}' AS data
            FROM turns WHERE TRUE{conditions} ORDER BY place DESC, turn DESC LIMIT ?"#
        );
        let mut rows: Vec<LogRow> = self.db.records(&sql, &values)?;
        rows.reverse();
        Ok(rows)
    }

    /// The session that a person means by an id, its end or its start. What fits none comes back as it is.
    pub fn session_meant(&self, typed: &str) -> Result<String> {
        let sessions = self.db.texts("SELECT DISTINCT session FROM turns", &[])?;
        let meant =
            session_id::resolve(typed, sessions.iter().map(String::as_str)).map_err(Error::bad_request)?;
        Ok(meant.unwrap_or(typed).to_owned())
    }

    /// Those from `first` to `last` that the history has, in the order of the log.
    pub fn turns_between(&self, first: u32, last: u32) -> Result<Vec<u32>> {
        let sql = "SELECT turn AS data FROM turns WHERE turn BETWEEN ? AND ? ORDER BY place, turn";
        self.db.records(sql, &[&first, &last])
    }

    /// Of a file or folder, or with the empty path of any.
    pub fn latest_kept_turn(&self, path: &str) -> Result<Option<u32>> {
        let sql = format!(
            r#"SELECT turn FROM edits NOT INDEXED WHERE instr(data, '"kept"') AND instr(data -> 'review', '"kept"')
            AND {FROM_SNAPSHOT} AND turn NOT NULL AND (?1 = '' OR {WITHIN_PATH}) ORDER BY id DESC LIMIT 1"#
        );
        self.db.integer(&sql, &[&path])
    }

    pub fn count_pending_turns(&self) -> Result<u32> {
        let sql = "SELECT count(DISTINCT turn) FROM edits INDEXED BY pending_by_turn WHERE pending";
        Ok(self.db.integer(sql, &[])?.unwrap_or(0))
    }

    /// The paths with a pending change that may not be the agent's, each with its turn.
    pub fn uncertain_paths(&self) -> Result<Vec<(u32, String)>> {
        let sql = "SELECT DISTINCT json_array(turn, path) AS data FROM edits INDEXED BY uncertain_edits
            WHERE pending AND edits.data ->> 'author' = 'uncertain'
            AND 'folder' NOT IN (edits.data ->> '$.before.kind', edits.data ->> '$.after.kind')";
        self.db.records(sql, &[])
    }
}
