class InputError(ValueError):
    """A fault in the user's files or config. The command line prints it without a traceback."""
