"""Every feature's time and memory, on any model."""
