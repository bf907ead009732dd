"""The Markdown logs."""
