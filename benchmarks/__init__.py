"""Timings and quality figures, each beside its baseline. docs/results.md has the last run."""
