"""The implementation of `course assign` and `course grade`. `pipeline` is the entry point."""
