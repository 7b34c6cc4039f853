-- Released, so it never changes. A new store is made with this and then every later format's script.

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE blocks (id INTEGER PRIMARY KEY AUTOINCREMENT, data BLOB NOT NULL);
CREATE TABLE versions (
  hash TEXT PRIMARY KEY, size INTEGER NOT NULL,
  block INTEGER NOT NULL, start INTEGER NOT NULL, length INTEGER NOT NULL,
  base TEXT, depth INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE tree (
  folder TEXT NOT NULL, name TEXT NOT NULL,
  stamp INTEGER NOT NULL, is_folder INTEGER NOT NULL, ignored INTEGER NOT NULL, state TEXT NOT NULL,
  PRIMARY KEY (folder, name)
) WITHOUT ROWID;
CREATE INDEX unlisted_folders ON tree (stamp) WHERE stamp = -1;
CREATE TABLE tree_changes (folder TEXT PRIMARY KEY, serial INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX tree_changes_by_serial ON tree_changes (serial);
CREATE TABLE private_paths (path TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE private_versions (hash TEXT PRIMARY KEY) WITHOUT ROWID;

CREATE TABLE turns (
  turn INTEGER PRIMARY KEY AUTOINCREMENT, data TEXT NOT NULL,
  active_at REAL NOT NULL, place REAL NOT NULL, serial INTEGER NOT NULL DEFAULT 0, summary TEXT,
  session TEXT AS (data ->> 'session'), ended_at REAL AS (data ->> 'endedAt')
);
CREATE INDEX turns_by_session ON turns (session);
CREATE INDEX turns_by_place ON turns (place);
CREATE INDEX turns_by_session_place ON turns (session, place);
CREATE INDEX running_turns ON turns (active_at) WHERE ended_at IS NULL;
CREATE TABLE turn_keys (
  session TEXT NOT NULL, key TEXT NOT NULL, turn INTEGER NOT NULL, PRIMARY KEY (key, session)
) WITHOUT ROWID;

CREATE TABLE calls (
  id INTEGER PRIMARY KEY AUTOINCREMENT, data TEXT NOT NULL,
  turn INTEGER AS (data ->> 'turn'), session TEXT AS (data ->> 'session'), key TEXT AS (data ->> 'key'),
  live INTEGER AS (data ->> 'phase' IN ('open', 'lapsed'))
);
CREATE INDEX calls_by_turn ON calls (turn);
CREATE INDEX calls_by_key ON calls (session, key);
CREATE INDEX live_calls ON calls (id) WHERE live;

CREATE TABLE edits (
  id INTEGER PRIMARY KEY AUTOINCREMENT, data TEXT NOT NULL,
  look INTEGER NOT NULL, era INTEGER NOT NULL, undo INTEGER,
  turn INTEGER AS (data ->> 'turn'), call INTEGER AS (data ->> 'call'), path TEXT AS (data ->> 'path'),
  before TEXT AS (data ->> '$.before.hash'), after TEXT AS (data ->> '$.after.hash'),
  pending INTEGER AS (data ->> '$.review.status' = 'pending' AND data ->> 'author' IN ('agent', 'uncertain'))
);
CREATE INDEX edits_by_turn ON edits (turn);
CREATE INDEX edits_by_call ON edits (call);
CREATE INDEX edits_by_path ON edits (path);
CREATE INDEX edits_by_time ON edits (data ->> 'at');
CREATE INDEX edits_by_look ON edits (look);
CREATE INDEX edits_by_undo ON edits (undo) WHERE undo IS NOT NULL;
CREATE INDEX pending_edits ON edits (id) WHERE pending;

CREATE TABLE timeline (
  path TEXT NOT NULL, edit INTEGER NOT NULL, made INTEGER NOT NULL, number INTEGER NOT NULL, hash TEXT,
  PRIMARY KEY (path, edit, made)
) WITHOUT ROWID;
CREATE TRIGGER extend_timeline AFTER INSERT ON edits
WHEN NOT new.data ->> 'echo' AND NOT new.data ->> 'fragment'
  AND NOT (new.data ->> '$.before.kind' IN ('absent', 'folder') AND new.data ->> '$.after.kind' IN ('absent', 'folder'))
  AND (SELECT data ->> 'source' FROM turns WHERE turn = new.turn) IS NULL
BEGIN
  INSERT INTO timeline SELECT new.path, new.id, 0, ifnull((SELECT number FROM timeline WHERE path = new.path ORDER BY edit DESC, made DESC LIMIT 1), 0) + 1, new.before
    WHERE new.data ->> '$.before.kind' NOT IN ('absent', 'folder')
    AND ifnull((SELECT hash IS NOT new.before FROM timeline WHERE path = new.path ORDER BY edit DESC, made DESC LIMIT 1), TRUE);
  INSERT INTO timeline VALUES (new.path, new.id, 1, ifnull((SELECT number FROM timeline WHERE path = new.path ORDER BY edit DESC, made DESC LIMIT 1), 0) + 1, new.after);
  INSERT OR IGNORE INTO private_versions SELECT new.after FROM private_paths WHERE path = new.path AND new.after NOTNULL;
END;
CREATE TRIGGER trim_timeline AFTER DELETE ON edits
BEGIN
  -- What this edit made is still what the next one found.
  UPDATE OR IGNORE timeline SET made = 0, edit = (SELECT min(edit) FROM timeline WHERE path = old.path AND edit > old.id)
    WHERE path = old.path AND edit = old.id AND made AND hash = (SELECT before FROM edits WHERE id = (SELECT min(edit) FROM timeline WHERE path = old.path AND edit > old.id));
  DELETE FROM timeline WHERE path = old.path AND edit = old.id;
END;

CREATE TABLE syntax (
  hash TEXT NOT NULL, language TEXT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (hash, language)
) WITHOUT ROWID;
CREATE TRIGGER trim_syntax AFTER DELETE ON versions BEGIN DELETE FROM syntax WHERE hash = old.hash; END;

CREATE TABLE undos (id INTEGER PRIMARY KEY AUTOINCREMENT, at REAL NOT NULL);
CREATE TABLE marks (
  id INTEGER PRIMARY KEY, undo INTEGER NOT NULL, told INTEGER NOT NULL DEFAULT 0, data TEXT NOT NULL,
  turn INTEGER AS (data ->> 'turn')
);
CREATE INDEX marks_by_undo ON marks (undo);
CREATE INDEX marks_by_turn ON marks (turn);
CREATE INDEX untold_marks ON marks (turn) WHERE NOT told;
