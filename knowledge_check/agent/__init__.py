"""The coding agent door: Claude Code's hooks, and the edit gate's replies as JSON."""
