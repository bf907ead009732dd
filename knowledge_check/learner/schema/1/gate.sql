-- The edit gate of each worktree: its "policy", "batch", "plan" and "round", each as JSON.
CREATE TABLE gates (worktree TEXT, name TEXT, value TEXT NOT NULL, PRIMARY KEY (worktree, name));

-- Digests of the quiz-me lines that have been brought in.
CREATE TABLE quiz_me_lines (repository TEXT, digest TEXT, PRIMARY KEY (repository, digest)) WITHOUT ROWID;
