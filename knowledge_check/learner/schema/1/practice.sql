-- Days are local dates, written YYYY-MM-DD.

CREATE TABLE modules (
    repository TEXT,
    module TEXT,
    confidence INTEGER NOT NULL,  -- in hundredths, so that four right answers make exactly 0.6
    last_asked REAL NOT NULL,     -- 0 if unknown
    next_review TEXT NOT NULL,
    tree TEXT NOT NULL,           -- the git tree that was last asked about; empty if unknown
    PRIMARY KEY (repository, module)
) WITHOUT ROWID;

CREATE TABLE answers (
    id INTEGER PRIMARY KEY,
    repository TEXT NOT NULL,
    at REAL NOT NULL,
    source TEXT NOT NULL,  -- check, practice, spot-check, boss or review
    module TEXT NOT NULL,
    path TEXT NOT NULL,
    symbol TEXT NOT NULL,
    concept TEXT NOT NULL,
    kind TEXT NOT NULL,
    result TEXT NOT NULL,  -- correct, partial or incorrect
    xp INTEGER NOT NULL
);
CREATE INDEX answers_by_module ON answers (repository, module, id);

CREATE TABLE progress (
    repository TEXT PRIMARY KEY,
    xp INTEGER NOT NULL, sittings INTEGER NOT NULL, answered INTEGER NOT NULL, correct INTEGER NOT NULL,
    streak INTEGER NOT NULL, best_streak INTEGER NOT NULL, last_day TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE badges (repository TEXT, badge TEXT, at REAL NOT NULL, PRIMARY KEY (repository, badge)) WITHOUT ROWID;

-- Questions that the person asked to see again.
CREATE TABLE postponed (
    repository TEXT, identity TEXT, day TEXT NOT NULL, content TEXT NOT NULL,
    PRIMARY KEY (repository, identity)
);
