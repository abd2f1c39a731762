"""Exercises, the judge and gradebooks. A `cases.py` imports from `ascendc_lab.grading.cases`."""
