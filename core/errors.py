"""The one error that users are meant to see."""


class InputError(ValueError):
    """Bad data or settings. The message is plain text that says what to do."""
