"""Bringing knowledge back later: what to ask about, a session's bookkeeping, and the risk map."""
