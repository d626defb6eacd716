"""The formats of Canvas, Moodle and Gradescope."""
