"""The terminal door: prompts and screens."""
