"""Automatic scores for code questions."""
