"""The chapters' figures and widgets, a module per chapter."""
