"""Installing, removing and examining the set-up."""
