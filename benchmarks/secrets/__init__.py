"""What redaction misses, and what it hides for nothing."""
