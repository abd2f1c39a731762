"""Makes `pytest --nbval` judge submissions."""
