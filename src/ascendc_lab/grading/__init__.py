"""Exercises, the judge, the pytest plugin and gradebooks."""
