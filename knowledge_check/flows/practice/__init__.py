"""Bringing knowledge back later: what to ask about, a sitting's bookkeeping, and the risk map."""
