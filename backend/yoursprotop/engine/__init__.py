"""The use cases that need torch. They run in a Ray worker, or in the caller."""
