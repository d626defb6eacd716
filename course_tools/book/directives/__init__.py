"""The directives that the book adds to MyST."""
