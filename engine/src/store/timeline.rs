//! Each path's numbered versions, and what the parsers found in them.

use super::Store;
use super::database::{ToSql, to_json};
use super::edits::FROM_SNAPSHOT;
use crate::Result;
use crate::world::SqlValue;
use turnback_core::history::{Edit, State};
use turnback_core::query::bisect::BisectPoint;
use turnback_core::query::{Syntax, Version, VersionFilter, VersionOutline};
use turnback_parsers::syntax::Language;

impl Store {
    pub fn timeline(&self, filter: &VersionFilter) -> Result<Vec<Version>> {
        let filters: [(&str, &dyn ToSql); 5] = [
            ("path = ?", &filter.path),
            ("(path, edit) IN (SELECT path, id FROM edits WHERE turn = ?)", &filter.turn),
            ("instr(hash, ?) = 1", &filter.prefix),
            ("number <= ?", &filter.through),
            ("edit = ?", &filter.edit),
        ];
        let (conditions, mut values): (Vec<_>, Vec<_>) =
            filters.into_iter().filter(|(_, value)| value.to_sql() != SqlValue::Null).unzip();
        values.extend([&filter.limit as &dyn ToSql, &filter.skip]);
        let condition = conditions.join(" AND ");
        let rows = match filter.prefix {
            None => format!("number FROM timeline WHERE {condition} ORDER BY path, edit DESC, made DESC"),
            // Beside `max`, SQLite takes the other columns from the row that has the maximum.
            Some(_) => {
                format!("max(number) AS number FROM timeline WHERE {condition} GROUP BY hash ORDER BY 3 DESC")
            }
        };
        let sql = format!(
            "SELECT format('[%d,%d,%s]', number, made, (SELECT data FROM edits WHERE id = edit)) AS data
            FROM (SELECT edit, made, {rows} LIMIT ? OFFSET ?)"
        );
        let rows: Vec<(u32, u8, Edit)> = self.db.records(&sql, &values)?;
        Ok(rows.into_iter().map(|(number, made, edit)| Version { number, found: made == 0, edit }).collect())
    }

    /// Oldest first.
    pub fn timeline_outline(&self, path: &str) -> Result<Vec<VersionOutline>> {
        // No call makes an undo or a redo, which the index tells without reading the edit.
        let sql = "SELECT format('[%d,%d,%d,%d,%s]', number, edit, made, EXISTS (
                SELECT 1 FROM edits INDEXED BY edits_by_call
                WHERE call IS NULL AND id = edit AND data ->> 'author' IN ('undo', 'redo')
            ), json_quote(hash)) AS data
            FROM timeline WHERE path = ? ORDER BY edit, made";
        let outline = |(number, edit, made, takes_back, hash): (_, _, u8, u8, _)| VersionOutline {
            number,
            edit,
            found: made == 0,
            takes_back: takes_back == 1,
            hash,
        };
        Ok(self.db.records(sql, &[&path])?.into_iter().map(outline).collect())
    }

    /// The latest edit before this one that made a file where there was none.
    pub fn creation_before(&self, path: &str, edit: u32) -> Result<Option<Edit>> {
        let sql = "SELECT data FROM edits WHERE id = (
            SELECT edit FROM timeline WHERE path = ?1 AND made AND hash NOTNULL AND edit < ?2 AND edit > ifnull(
                (SELECT max(edit) FROM timeline WHERE path = ?1 AND hash IS NULL AND edit < ?2), 0
            ) ORDER BY edit LIMIT 1
        )";
        self.db.record(sql, &[&path, &edit])
    }

    pub fn recorded_path_after(&self, path: &str) -> Result<Option<String>> {
        self.db.text("SELECT min(path) FROM timeline WHERE path > ?", &[&path])
    }

    pub fn syntax(&self, hash: &str, language: Language) -> Result<Option<Syntax>> {
        self.db.record(
            "SELECT data FROM syntax WHERE hash = ? AND language = ? ->> '$'",
            &[&hash, &to_json(&language)],
        )
    }

    /// Messages quote the text, so none may outlive a version that was erased meanwhile.
    pub fn save_syntax(&self, hash: &str, language: Language, syntax: &Syntax) -> Result<()> {
        let sql = "INSERT OR IGNORE INTO syntax SELECT hash, ? ->> '$', ? FROM versions WHERE hash = ?";
        self.db.run(sql, &[&to_json(&language), &to_json(syntax), &hash]).map(drop)
    }

    /// The turn's latest call of a tool whose name ends so, of those that have written nothing.
    pub fn idle_call_of(&self, turn: u32, tool: &str) -> Result<Option<u32>> {
        let sql = "SELECT max(id) FROM calls WHERE turn = ? AND data ->> 'tool' LIKE '%' || ?
            AND NOT EXISTS (SELECT 1 FROM edits WHERE call = calls.id)";
        self.db.integer(sql, &[&turn, &tool])
    }

    /// Every edit seen inside the root, in order, with its turn if an agent made it.
    pub fn edit_sequence(&self) -> Result<Vec<BisectPoint>> {
        let sql = format!(
            "SELECT json_array(id, iif(data ->> 'author' IN ('agent', 'uncertain'), turn, NULL)) AS data
            FROM edits WHERE {FROM_SNAPSHOT} AND path NOT GLOB '/*' AND data ->> 'aside' IS NULL ORDER BY id"
        );
        Ok(self.db.records(&sql, &[])?.into_iter().map(|(edit, turn)| BisectPoint { edit, turn }).collect())
    }

    /// For each path inside the root that the edits `after < id <= through` changed, what it held before.
    pub fn states_before(&self, after: u32, through: u32) -> Result<Vec<(String, State)>> {
        let sql = format!(
            "SELECT json_array(path, json(state)) AS data FROM (
                SELECT min(id), path, data -> 'before' AS state FROM edits
                WHERE id > ? AND id <= ? AND {FROM_SNAPSHOT} AND path NOT GLOB '/*' AND data ->> 'aside' IS NULL GROUP BY path
            )"
        );
        self.db.records(&sql, &[&after, &through])
    }
}
