"""CANN's commands, as thin fronts to the emulator. `ascendc-lab env` puts them in reach."""
