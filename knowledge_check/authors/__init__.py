"""Who writes and grades questions."""
