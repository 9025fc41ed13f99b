"""The error that users are meant to read."""


class TussahError(Exception):
    """Something the user can put right. The message names the cause and, if known, the remedy."""
