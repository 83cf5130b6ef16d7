-- Format 1 of a project's store. Times are seconds since 1970, in UTC.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- An imported file, or all that a server sent under one policy.
CREATE TABLE sources (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  names TEXT NOT NULL,  -- of its columns, as JSON
  policy TEXT NOT NULL, -- the one that its posts were last judged under, as JSON
  added REAL NOT NULL
);

-- Filters scan this table, so whatever is wide lies in the next three.
CREATE TABLE posts (
  id INTEGER PRIMARY KEY AUTOINCREMENT, -- an open page may still name an erased one
  source INTEGER NOT NULL,
  outside_id TEXT,              -- the forum's own; the versions of an edited post share it
  digest INTEGER NOT NULL,      -- of the text
  fingerprint INTEGER NOT NULL, -- of the text, author and time, and how often the file had those
  wording INTEGER NOT NULL,     -- of the normalised text, which repeats share
  author TEXT,
  time REAL,
  language TEXT,
  draw REAL,                    -- its place in the random order; null if it is never sampled
  score REAL,                   -- this and the next two are the model's, before any learning
  priority REAL,
  reasons TEXT,                 -- as in pred_reasons; null unless it is flagged
  decision TEXT,                -- that of its action
  action INTEGER
);
CREATE INDEX posts_by_outside_id ON posts (outside_id) WHERE outside_id IS NOT NULL;
CREATE INDEX posts_by_fingerprint ON posts (fingerprint);
CREATE INDEX posts_by_wording ON posts (wording);
CREATE INDEX posts_to_sample ON posts (draw) WHERE decision IS NULL;

CREATE TABLE texts (post INTEGER PRIMARY KEY, folded TEXT NOT NULL); -- for searching
CREATE TABLE details (
  post INTEGER PRIMARY KEY,
  text TEXT NOT NULL,
  cells TEXT NOT NULL,    -- its row in the file, as JSON
  predicted TEXT NOT NULL -- the scorer's columns, as JSON
);
CREATE TABLE features (post INTEGER PRIMARY KEY, vector BLOB NOT NULL); -- little-endian float16

-- One key press, or one label of one file.
CREATE TABLE actions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  decision TEXT NOT NULL CHECK (decision IN ('remove', 'keep', 'skip')),
  scope TEXT NOT NULL CHECK (scope IN ('post', 'repeats', 'filter', 'file', 'server')),
  moderator TEXT NOT NULL,
  time REAL NOT NULL,
  size INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE changes (
  action INTEGER,
  post INTEGER,
  previous INTEGER, -- the action that undoing this one brings back
  PRIMARY KEY (action, post)
) WITHOUT ROWID;

-- Fingerprints, so that an export that overlaps does not bring erased posts back.
CREATE TABLE erased (fingerprint INTEGER PRIMARY KEY);

-- The post that each open page shows.
CREATE TABLE holds (page TEXT PRIMARY KEY, wording INTEGER NOT NULL, until REAL NOT NULL);

-- The undecided posts that the learned model puts first. It can be made again at any time.
CREATE TABLE shortlist (post INTEGER PRIMARY KEY, rank REAL NOT NULL, likely INTEGER NOT NULL);
