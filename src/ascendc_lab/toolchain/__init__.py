"""Compilers, child processes and the build cache."""
