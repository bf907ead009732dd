"""A few sharp questions about your own change, before it ships."""

__version__ = "0.1.0"
