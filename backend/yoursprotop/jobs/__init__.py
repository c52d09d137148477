"""Ray: starting it, its warm workers and the bounded queues in front of them."""
