"""The edit gate's rounds: their rules, their progress and their cards."""
