"""The question bank: its source format, and the seeded variants of each question."""
