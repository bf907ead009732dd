CREATE TABLE misses (
    repository TEXT,
    concept TEXT COLLATE NOCASE,
    detail TEXT NOT NULL,       -- what was missed
    paths TEXT NOT NULL,        -- a JSON list
    in_a_row INTEGER NOT NULL,  -- 0 once it has been answered correctly
    at REAL NOT NULL,
    PRIMARY KEY (repository, concept)
) WITHOUT ROWID;
