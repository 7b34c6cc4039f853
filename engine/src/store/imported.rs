//! What an import asks of the history, to tell whether a logged turn is in it already.

use super::Store;
use crate::Result;
use turnback_core::history::Edit;

impl Store {
    /// In any session, unless one is given. Keys outlive their turns.
    pub fn has_turn_key(&self, key: &str, session: Option<&str>) -> Result<bool> {
        self.db.exists(
            "SELECT 1 FROM turn_keys WHERE key = ? AND session = ifnull(?, session)",
            &[&key, &session],
        )
    }

    /// Whether a host that has its own names for turns recorded this prompt between those times.
    pub fn has_prompt_between(&self, prompt: &str, session: &str, from: f64, until: f64) -> Result<bool> {
        let sql = "SELECT 1 FROM turns WHERE place BETWEEN ? AND ? AND data ->> 'source' IS NULL
            AND data ->> 'prompt' = ? AND (session != ? OR data ->> 'key' IS NULL)";
        self.db.exists(sql, &[&from, &until, &prompt, &session])
    }

    /// Whether `turnback run` was recording a command then.
    pub fn had_run_at(&self, at: f64) -> Result<bool> {
        let sql = "SELECT 1 FROM turns WHERE session = 'run' AND data ->> 'agent' = 'run'
            AND place <= ?1 AND ended_at >= ?1";
        self.db.exists(sql, &[&at])
    }

    /// Whether a turn that a host reported for this session of the agent began by `until` and ran at `at`.
    pub fn had_report_at(&self, session: &str, at: f64, until: f64) -> Result<bool> {
        let sql = "SELECT 1 FROM turn_keys AS alias WHERE key = ? AND ? <= (
            SELECT ended_at FROM turns WHERE session = alias.session AND place <= ? ORDER BY place DESC LIMIT 1)";
        self.db.exists(sql, &[&session, &at, &until])
    }

    /// By its time, and not an outside change.
    pub fn latest_edit_by(&self, path: &str, until: f64) -> Result<Option<Edit>> {
        let sql =
            "SELECT data FROM edits WHERE path = ? AND data ->> 'author' != 'outside' AND data ->> 'at' <= ?
            ORDER BY data ->> 'at' DESC, id DESC LIMIT 1";
        self.db.record(sql, &[&path, &until])
    }

    /// For a version that no snapshot has seen, at a path that is ignored or came from a private one.
    pub fn notice_imported(&self, path: &str, hash: Option<&str>, is_private: bool) -> Result<()> {
        super::privacy::notice(&self.db, path, hash, is_private)
    }
}
