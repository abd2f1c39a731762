"""Builds the chapter notebooks from lessons/. See docs/writing-lessons.md."""
