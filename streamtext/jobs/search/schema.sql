-- Format version 1. A change here, or in how matching.py folds text, needs a new version and a migration.

CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    name BLOB NOT NULL UNIQUE,  -- a file's absolute path, which need not be Unicode, or the name of a live source
    file BLOB,                  -- the path from which it can be played
    stamp TEXT,                 -- of the file and the settings, once it has been read whole
    listing INTEGER             -- the number of the last run of `index` that found the file
);

-- The blocks of one frame share its picture.
CREATE TABLE pictures (id INTEGER PRIMARY KEY AUTOINCREMENT, digest BLOB NOT NULL UNIQUE, jpeg BLOB NOT NULL);

CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL REFERENCES sources,
    text TEXT NOT NULL,
    words TEXT NOT NULL,        -- folded
    times TEXT NOT NULL,        -- JSON: the start and end of each row, in seconds
    confidence REAL NOT NULL,
    place TEXT NOT NULL,        -- JSON: the box, and the size of the frame
    epoch REAL,                 -- for a live source, the Unix time of its second 0
    filed REAL NOT NULL,        -- the Unix time of its start if live, else that of its writing
    expires_from REAL,          -- the Unix time of its end, if live
    picture INTEGER
);
CREATE INDEX entries_by_source ON entries (source, filed);
CREATE INDEX entries_by_picture ON entries (picture);

-- Whole words find exact matches. Trigrams, of the words without spaces or look-alikes, find the others.
CREATE VIRTUAL TABLE words USING fts5 (text, content = '', columnsize = 0, tokenize = 'ascii');
CREATE VIRTUAL TABLE trigrams USING fts5 (text, content = '', columnsize = 0, tokenize = 'trigram case_sensitive 1');
