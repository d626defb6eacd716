"""Lecture slides, made from an outline and the lesson's built page."""
