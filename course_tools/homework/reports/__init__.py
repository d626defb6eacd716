"""The tables and pages written to the output directory."""
