"""Every feature, through the Python API and the command, on a small and a large input."""
