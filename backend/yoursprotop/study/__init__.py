"""The three phases of the user study as a state machine, and their statistics."""
