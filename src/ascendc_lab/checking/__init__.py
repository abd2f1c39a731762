"""What the emulator's checker reports, as findings and pictures."""
