"""What the git hooks decide: whether a commit or a push is due a check, and which logs join it."""
