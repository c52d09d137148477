"""The failures that a user can do something about. Each message names the cause."""


class UserError(Exception):
    """Shown as it is, with no traceback."""


class BadInput(UserError):
    """The request or file cannot be used as it is."""


class TooLarge(BadInput):
    """The input is past a stated limit."""


class NotFound(UserError):
    """No such thing, or none that the caller may see."""


class Conflict(UserError):
    """The request clashes with what is already there."""


class Unauthorized(UserError):
    """The caller has no valid token."""


class Forbidden(UserError):
    """The caller's role does not allow this."""


class Busy(UserError):
    """A queue or rate limit is full; the same request will work later."""


class Unavailable(UserError):
    """Something that the work needs, such as a worker or the model hub, does not answer."""


def in_words(error: Exception) -> str:
    """What a caller of the server is told. Details that could name its paths stay in its log."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"The server could not use its files: {error.strerror}."
    return "Something went wrong in the server. Its log has the details."
