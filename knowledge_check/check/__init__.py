"""The engine: what is unchecked, its quiz, and an attempt at it. It neither prints nor prompts."""
