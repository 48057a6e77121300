"""Training, testing and browsing from a config."""
