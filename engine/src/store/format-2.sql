-- From format 1 to format 2, in one transaction.

-- Release 0.1.0 reads this table first in every transaction, so one that still has the store open stops writing.
ALTER TABLE tree_changes RENAME TO changed_folders;
-- A folder's names and stamps in one row, which a scan reads ten times faster than the tree's own.
ALTER TABLE changed_folders ADD COLUMN listing TEXT;
UPDATE changed_folders SET listing = (
  SELECT group_concat(is_folder || stamp || ' ' || name, '/') FROM tree WHERE folder = changed_folders.folder
);

-- Three flags become one `origin`, which a snapshot's edit leaves out.
UPDATE edits SET data = json_patch(data, json_object(
  'echo', NULL, 'fragment', NULL, 'imported', NULL,
  'origin', CASE
    WHEN data ->> 'imported' THEN iif(data ->> 'fragment', 'importedExcerpt', 'import')
    WHEN data ->> 'fragment' THEN 'excerpt'
    WHEN data ->> 'echo' THEN 'echo'
  END
));
DROP TRIGGER extend_timeline;
CREATE TRIGGER extend_timeline AFTER INSERT ON edits
WHEN new.data ->> 'origin' IS NULL
  AND NOT (new.data ->> '$.before.kind' IN ('absent', 'folder') AND new.data ->> '$.after.kind' IN ('absent', 'folder'))
  AND (SELECT data ->> 'source' FROM turns WHERE turn = new.turn) IS NULL
BEGIN
  INSERT INTO timeline SELECT new.path, new.id, 0, ifnull((SELECT number FROM timeline WHERE path = new.path ORDER BY edit DESC, made DESC LIMIT 1), 0) + 1, new.before
    WHERE new.data ->> '$.before.kind' NOT IN ('absent', 'folder')
    AND ifnull((SELECT hash IS NOT new.before FROM timeline WHERE path = new.path ORDER BY edit DESC, made DESC LIMIT 1), TRUE);
  INSERT INTO timeline VALUES (new.path, new.id, 1, ifnull((SELECT number FROM timeline WHERE path = new.path ORDER BY edit DESC, made DESC LIMIT 1), 0) + 1, new.after);
  INSERT OR IGNORE INTO private_versions SELECT new.after FROM private_paths WHERE path = new.path AND new.after NOTNULL;
END;
CREATE TRIGGER amend_timeline AFTER UPDATE OF data ON edits
WHEN new.after IS NOT old.after
BEGIN
  UPDATE timeline SET hash = new.after WHERE path = new.path AND edit = new.id AND made;
  INSERT OR IGNORE INTO private_versions SELECT new.after FROM private_paths WHERE path = new.path AND new.after NOTNULL;
END;

CREATE TABLE private_files (path TEXT PRIMARY KEY, hash TEXT NOT NULL, rank INTEGER NOT NULL, lines TEXT) WITHOUT ROWID;
CREATE INDEX private_files_by_rank ON private_files (rank);
INSERT INTO private_files
  SELECT iif(folder IN ('', '/'), folder, folder || '/') || name, state ->> 'hash', ignored * length(folder), NULL
  FROM tree WHERE state ->> 'hash' IN private_versions;

-- The other folders that a turn reached. Each keeps its part in its own store. `state` is 0 once it is reached,
-- 1 once it has changed, and 2 if it holds too much to capture.
CREATE TABLE turn_parts (
  turn INTEGER NOT NULL, root TEXT NOT NULL, state INTEGER NOT NULL, PRIMARY KEY (turn, root)
) WITHOUT ROWID;
CREATE TRIGGER drop_parts AFTER DELETE ON turns BEGIN DELETE FROM turn_parts WHERE turn = old.turn; END;
CREATE INDEX pending_by_turn ON edits (turn) WHERE pending;
CREATE INDEX uncertain_edits ON edits (id) WHERE pending AND data ->> 'author' = 'uncertain';

CREATE TABLE comments (
  id INTEGER PRIMARY KEY AUTOINCREMENT, data TEXT NOT NULL, era INTEGER NOT NULL,
  path TEXT AS (data ->> 'path'), version TEXT AS (data ->> 'version'), told INTEGER AS (data ->> 'told')
);
CREATE INDEX untold_comments ON comments (id) WHERE NOT told;

CREATE TABLE checkpoints (
  name TEXT PRIMARY KEY, at REAL NOT NULL, edit INTEGER NOT NULL, head TEXT, dropped INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE checkpoint_states (
  name TEXT NOT NULL, path TEXT NOT NULL, state TEXT NOT NULL, PRIMARY KEY (name, path)
) WITHOUT ROWID;

-- Ignored files are captured too. What was out of view is given its kind when the next turn begins.
ALTER TABLE tree ADD COLUMN identity INTEGER;
ALTER TABLE tree ADD COLUMN charge INTEGER;
UPDATE tree SET identity = state ->> 'identity', state = '{"kind":"uncaptured","reason":"rebuildable"}'
  WHERE state ->> 'kind' = 'hidden';
UPDATE tree SET state = '{"kind":"uncaptured","reason":"rebuildable"}' WHERE state ->> 'reason' = 'tooLarge';
DELETE FROM meta WHERE key = 'excludes';
CREATE INDEX budgeted_files ON tree (charge) WHERE charge NOT NULL;
CREATE INDEX waiting_files ON tree (charge) WHERE state = '{"kind":"uncaptured","reason":"notYet"}';
CREATE INDEX ignored_paths ON tree (is_folder) WHERE ignored;
CREATE INDEX work_trees ON tree (is_folder) WHERE name = '.git';

ALTER TABLE turns ADD COLUMN git TEXT;
ALTER TABLE turns ADD COLUMN noticed INTEGER;
UPDATE turns SET summary = NULL;
