"""The edit gate: rounds of questions before and after an agent's edits."""
