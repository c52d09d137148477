"""User studies: setting one up, taking part in it, and reading its results."""
