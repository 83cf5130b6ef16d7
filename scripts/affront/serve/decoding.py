"""From a request's JSON to its Struct."""

import json
import re

import msgspec

from affront.serve.refusals import Refusal

# Google's APIs take a field under either spelling. Within a string, a quote has a backslash.
SNAKE_CASE_KEY = re.compile(rb'"[a-z]{1,20}(?:_[a-z]{1,20}){1,3}"(?=\s*:)')
MOST_KEYS = 1000  # of that kind; no request needs more, and each costs a call


def decode[Message](body: bytes, kind: type[Message]) -> Message:
    body = SNAKE_CASE_KEY.sub(lambda key: camel_case(key[0]), body, MOST_KEYS)
    try:
        try:
            return msgspec.json.decode(body, type=kind, strict=False)
        except msgspec.ValidationError:
            raise
        except msgspec.DecodeError:
            return msgspec.json.decode(mended(body), type=kind, strict=False)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise Refusal(400, f"Invalid JSON payload received. {error}") from None


def camel_case(key: bytes) -> bytes:
    first, *others = key.split(b"_")
    return first + b"".join(map(bytes.capitalize, others))


def mended(body: bytes) -> str:
    """Without a BOM or half an emoji, which JavaScript leaves when it cuts a post short.

    To refuse such a post would let it through unscored.
    """
    text = json.dumps(json.loads(body), ensure_ascii=False)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
