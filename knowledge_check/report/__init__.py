"""The team report: sources are read, figures worked out, and then written as tables or a page."""
