"""The one exception that bad input raises."""


class GraphfieldError(ValueError):
    """Bad input. The message is one line that names the cause and, where there is one, the fix."""
