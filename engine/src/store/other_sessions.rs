//! What other sessions have done since a turn.

use super::Store;
use super::database::to_json;
use super::edits::IN_LIST;
use crate::Result;
use turnback_core::undo::{OtherSession, Scope};

impl Store {
    /// The later turns that a `since` scope leaves out, and that an undo could take. None for any other scope.
    pub fn other_sessions(&self, scope: &Scope) -> Result<Vec<OtherSession>> {
        let Scope::Since { turn, forks } = scope else { return Ok(Vec::new()) };
        let taken = [&[self.existing_turn(*turn)?.session], &forks[..]].concat();
        let sql = format!(
            "SELECT json_object('session', session, 'agent', data ->> 'agent', 'turns', json_group_array(turn)) AS data
            FROM (SELECT turn, session, data FROM turns WHERE session NOT {IN_LIST} AND data ->> 'source' IS NULL
                AND (place, turn) > (SELECT place, turn FROM turns WHERE turn = ?)
                AND EXISTS (SELECT 1 FROM edits WHERE edits.turn = turns.turn
                    AND edits.data ->> 'author' IN ('agent', 'uncertain')
                    AND edits.data ->> '$.review.status' != 'undone')
                ORDER BY place, turn)
            GROUP BY session ORDER BY min(turn)"
        );
        self.db.records(&sql, &[&to_json(&taken), turn])
    }
}
