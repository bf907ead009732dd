"""Measure an author of questions on public commits: yield, time, blind guessers and a judge."""
