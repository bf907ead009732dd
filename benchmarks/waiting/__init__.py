"""How long a person waits for a model's first question. `reply.json` is model-written."""
