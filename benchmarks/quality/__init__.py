"""Whether prototypes are pure, splits help, and the detector finds what is mixed."""
