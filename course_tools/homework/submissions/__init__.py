"""Submitted files: their content, their owners, and which of them count."""
