"""Follow a stretch of code down every path, and abstain wherever that is not certain."""
