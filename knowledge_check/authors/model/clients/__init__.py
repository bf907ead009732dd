"""The person's own coding agent as a model: one module for each client, and what they share."""
