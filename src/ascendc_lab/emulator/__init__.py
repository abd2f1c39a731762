"""The emulator: C++ headers and runtime, and the Python that builds them."""
