"""The sources of the editor and of the Python runtime that the site serves."""
