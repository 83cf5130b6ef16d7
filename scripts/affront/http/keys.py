"""The secret that clients must send. It comes from the environment, since `ps` shows options."""

import os
from hmac import compare_digest

from affront.errors import AffrontError

VARIABLE = "AFFRONT_KEY"


def read_key(needed_for: str | None = None) -> str | None:
    """`needed_for` says why the server may not start without one."""
    key = os.environ.get(VARIABLE, "").strip()
    if needed_for and not key:
        raise AffrontError(
            f"{needed_for} needs a key. Set {VARIABLE} to a long random string, such as the output "
            "of `openssl rand -hex 16`"
        )
    return key or None


def key_for(is_loopback: bool) -> str | None:
    """A server that other machines can reach must have a key."""
    return read_key(None if is_loopback else "listening beyond this machine")


def is_key(given: str, key: str) -> bool:
    """In a time that does not tell how much of it was right."""
    return compare_digest(*(text.encode(errors="surrogatepass") for text in (given, key)))
