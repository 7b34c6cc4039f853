//! Which of a call's changes to ignored files were its own doing. The others may be a running server's.

use crate::history::{Aside, Call, Edit, State};
use crate::paths;
use crate::sqlite::database_of;
use crate::versions::hash_of;
use gix_ignore::glob::{wildmatch, wildmatch::Mode};
use std::collections::HashSet;

/// Whether a word of the command stands for the path or a folder above it. The command may have run anywhere, so
/// a word is matched against the end of the path, and the other way round.
fn is_named_in(command: &str, path: &str) -> bool {
    let words = command.split(|it: char| it.is_whitespace() || "'\"`;&|<>()=,:".contains(it));
    let mut words =
        words.map(|word| word.trim_start_matches("./").trim_start_matches("../").trim_end_matches('/'));
    let own = || paths::ancestors(path).chain([path]);
    let endings =
        || own().flat_map(|own| own.match_indices('/').map(|(slash, _)| &own[slash + 1..]).chain([own]));
    // A name with spaces is no single word.
    endings().any(|ending| ending.contains(' ') && command.replace("\\ ", " ").contains(ending))
        || words.any(|word| {
            let is_pattern = word.contains(['*', '?', '[']) && word.contains(char::is_alphanumeric);
            endings().any(|ending| {
                ending == word || (is_pattern && wildmatch(word.into(), ending.into(), Mode::empty()))
            }) || own().any(|own| word.strip_suffix(own).is_some_and(|start| start.ends_with('/')))
        })
}

pub(super) fn is_named_by(call: &Call, path: &str) -> bool {
    call.command.as_ref().is_some_and(|command| is_named_in(command, path))
}

/// A file that was moved away and replaced looks merely changed, but no server did that.
pub(super) fn take_replaced(edits: &mut [Edit]) {
    let arrived = edits.iter().filter(|edit| edit.before == State::Absent && edit.aside != Some(Aside::Left));
    let arrived = arrived.filter_map(|edit| edit.after.version()).filter(|it| *it != hash_of(b""));
    let arrived: HashSet<String> = arrived.map(str::to_owned).collect();
    for edit in edits.iter_mut().filter(|edit| edit.aside == Some(Aside::Left)) {
        if edit.before.version().is_some_and(|it| arrived.contains(it)) {
            edit.aside = Some(Aside::Taken);
        }
    }
}

/// A database's `-wal`, `-shm` and `-journal` come and go by themselves, so they go by what becomes of it.
pub(crate) fn tie_sidecars(edits: &mut [Edit], is_named: impl Fn(&Edit, &str) -> bool) {
    let given_back: HashSet<String> =
        edits.iter().filter(|edit| edit.aside != Some(Aside::Left)).map(|edit| edit.path.clone()).collect();
    for edit in edits.iter_mut().filter(|edit| edit.aside.is_some()) {
        let database = database_of(&edit.path);
        if database != edit.path {
            let is_taken =
                given_back.contains(database) || is_named(edit, database) || is_named(edit, &edit.path);
            edit.aside = Some(if is_taken { Aside::Taken } else { Aside::Left });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_names_a_path_by_its_end_a_folder_above_or_a_pattern() {
        for (command, path, is_named) in [
            ("sqlite3 dev.db 'delete from t'", "api/dev.db", true),
            ("psql >./out/dump.sql", "out/dump.sql", true),
            ("cp -r seed/. /srv/app/data/", "data/a/b.csv", true),
            ("sed -i s/a/b/ data/*.csv", "data/a.csv", true),
            ("echo x > 'my notes/a b'", "my notes/a b", true),
            ("DATABASE_URL=file:dev.db migrate", "dev.db", true),
            ("npm test", "logs/server.log", false),
            ("grep x * metadata", "data/a.csv", false),
        ] {
            assert_eq!(is_named_in(command, path), is_named, "{command}");
        }
    }
}
