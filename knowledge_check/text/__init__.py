"""Decoding, redaction and escaping."""
