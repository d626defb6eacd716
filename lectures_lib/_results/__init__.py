"""Base classes of the fits, and their summary tables."""
