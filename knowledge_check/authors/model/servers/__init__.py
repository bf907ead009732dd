"""Model servers that are reached over plain HTTP."""
