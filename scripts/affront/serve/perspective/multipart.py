"""Google's batch format: HTTP requests as the parts of a multipart/mixed body.

The standard library's MIME parser takes seconds over a body of the largest size.
"""

import re
from collections.abc import Iterable
from email.message import Message
from http import HTTPStatus
from typing import NamedTuple
from uuid import uuid4

from affront.serve.refusals import Refusal, check_count

BLANK_LINE = re.compile(rb"\r?\n\r?\n")  # Google's Python client ends lines with a bare LF
CONTENT_ID = re.compile(rb"^content-id:(.*(?:\n[ \t].*)*)", re.IGNORECASE | re.MULTILINE)
REQUEST_LINE = re.compile(rb"POST (?:https?://[^/\s]*)?(/[^?\s]*)(?:\?(\S{0,8000}))?")
KEY_HEADER = re.compile(rb"^x-goog-api-key:(.*)", re.IGNORECASE | re.MULTILINE)


class Part(NamedTuple):
    id: bytes
    path: str  # empty unless it is a POST
    query: str
    key: str
    body: bytes


def read_parts(body: bytes, content_type: str) -> list[Part]:
    header = Message()
    header["content-type"] = content_type
    boundary = header.get_boundary()
    if header.get_content_type() != "multipart/mixed" or not boundary:
        raise Refusal(400, "A batch has the Content-Type multipart/mixed, with a boundary.")
    body, delimiter = b"\n" + body, b"\n--" + boundary.encode(errors="replace")
    check_count(body.count(delimiter) - 1)
    pieces = body.split(delimiter)
    if len(pieces) < 3 or not pieces[-1].startswith(b"--"):
        raise Refusal(400, "A batch has at least one part, and ends with its closing boundary.")
    return list(map(read_part, pieces[1:-1]))


def read_part(piece: bytes) -> Part:
    headers, head, body, *_ = *BLANK_LINE.split(piece, 2), b"", b""
    name, line, key = CONTENT_ID.search(headers), REQUEST_LINE.match(head), KEY_HEADER.search(head)
    path, query = line.groups(b"") if line else (b"", b"")
    return Part(
        b" ".join(name[1].split()) if name else b"",  # the client cannot read its own folded ids
        path.decode("latin-1"),
        query.decode("latin-1"),
        key[1].strip().decode("latin-1") if key else "",
        body,
    )


def write_parts(replies: Iterable[tuple[bytes, int, bytes]]) -> tuple[bytes, str]:
    """From each part's id, status and JSON, the body and its Content-Type."""
    boundary = f"batch_{uuid4().hex}"
    lines = []
    for name, status, body in replies:
        lines += [f"--{boundary}".encode(), b"Content-Type: application/http"]
        lines += [b"Content-ID: <response-%s>" % name.strip(b"<>")] if name else []
        lines += [
            b"",
            f"HTTP/1.1 {status} {HTTPStatus(status).phrase}".encode(),
            b"Content-Type: application/json; charset=UTF-8",
            b"Content-Length: %d" % len(body),
            b"",
            body,
        ]
    lines += [f"--{boundary}--".encode(), b""]
    return b"\r\n".join(lines), f"multipart/mixed; boundary={boundary}"
