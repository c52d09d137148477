"""The tables and figures of arXiv 2506.05533."""
