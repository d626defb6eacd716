"""The coding exercises of the lessons: their source format, and running an attempt."""
