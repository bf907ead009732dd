"""Git, diffs, plans, what is mechanical, and fingerprints."""
