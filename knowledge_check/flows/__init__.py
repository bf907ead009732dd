"""The use cases. They neither print nor prompt."""
