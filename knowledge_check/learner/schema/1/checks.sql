-- `repository` is always the path of the clone's common git directory, which its worktrees share.

CREATE TABLE state (repository TEXT, name TEXT, value TEXT NOT NULL, PRIMARY KEY (repository, name)) WITHOUT ROWID;

CREATE TABLE settled (
    repository TEXT, mark TEXT, path TEXT, count INTEGER NOT NULL,
    PRIMARY KEY (repository, mark, path)
) WITHOUT ROWID;

-- Marks that have had a failed or disputed attempt.
CREATE TABLE failed (repository TEXT, mark TEXT, PRIMARY KEY (repository, mark)) WITHOUT ROWID;

-- Trees with nothing left to ask, under the settings that `rules` spells out.
CREATE TABLE settled_trees (repository TEXT, tree TEXT, rules TEXT, PRIMARY KEY (repository, tree, rules)) WITHOUT ROWID;

CREATE TABLE comparisons (key TEXT PRIMARY KEY, comparison TEXT NOT NULL);

-- Questions whose answers have been shown.
CREATE TABLE asked (
    repository TEXT, identity TEXT, path TEXT NOT NULL, prompt TEXT NOT NULL, at REAL NOT NULL,
    PRIMARY KEY (repository, identity)
) WITHOUT ROWID;

-- Quizzes waiting for `answer`, and question sets that a model wrote and nobody has answered.
CREATE TABLE waiting (
    repository TEXT, key TEXT, content TEXT NOT NULL, at REAL NOT NULL,
    PRIMARY KEY (repository, key)
);

CREATE TABLE checks (
    repository TEXT NOT NULL, quiz TEXT NOT NULL, at REAL NOT NULL, checkpoint TEXT NOT NULL,
    score INTEGER, result TEXT NOT NULL, log TEXT
);
CREATE INDEX checks_by_time ON checks (repository, at);

-- Logs that have not been seen in a commit yet.
CREATE TABLE pending_logs (worktree TEXT, path TEXT, PRIMARY KEY (worktree, path)) WITHOUT ROWID;
