"""The coding agent door: the edit gate."""
