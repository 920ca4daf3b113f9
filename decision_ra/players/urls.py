"""The base URLs of model servers."""

from urllib.parse import urlsplit, urlunsplit

from decision_ra.errors import Refused


def clean_base_url(text: str, what: str) -> str:
    """A refusal never repeats the URL, which may hold a password."""
    text = text.strip()
    try:
        url = urlsplit(text)
        usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
        (url.hostname or "").encode("idna")
    except ValueError:
        usable = False
    if not usable or " " in text or not text.isprintable():
        raise Refused(f"{what} is not a web address. Write it like http://localhost:11434/v1")
    if "@" in text or url.query or url.fragment:
        raise Refused(
            f"{what} must not hold a user, a password or a query, since it is recorded with the game. "
            "Put the server's key in an environment variable, and name that as key_variable in a roster."
        )
    path = url.path.rstrip("/").removesuffix("/chat/completions")
    return urlunsplit((url.scheme, url.netloc.lower(), path, "", ""))
