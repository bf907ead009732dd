"""The screens of `practice`, `review` and `map`."""
