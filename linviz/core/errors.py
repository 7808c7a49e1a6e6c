"""The one exception that users are meant to see."""


class InputError(ValueError):
    """Bad data or settings. The message names the cause and is shown as it is."""
