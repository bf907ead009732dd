"""The commit hook beside grip-hook, and at scale. Run it with `make bench`."""
