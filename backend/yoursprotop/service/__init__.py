"""The use cases, written once for the REST API and the command line."""
