"""The edit gate: a round before the edits, a round after them, and the batch between."""
