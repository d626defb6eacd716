"""Manual grades: the store, and the spreadsheets that are views of it."""
