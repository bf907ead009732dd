"""Questions, vetting and scoring. Pure: no I/O."""
