"""The top-level values of JSON text, one at a time: its lines, or the items of its arrays."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from affront.errors import AffrontError

BLOCK = 1 << 20
LONGEST_TOKEN = 20  # but for strings: an error further from a block's end is a true one
ASSIGNMENT = r"(?:(?:var|let|const) )?[\w.]+ ?= ?(?=[\[{])"  # some archives are scripts of data
OPENING = re.compile(rf'\s*(?:{ASSIGNMENT})?(?:[\[\s]*\{{\s*"|\[\s*"|\[\s*\[\s*["\d])')
ARRAY_LINES = re.compile(r"\s*\[[^\r\n]*\] *[\r\n]+\[")
GAP = re.compile(r"[\s,;]*")


def json_values(file: TextIO, line: int = 1) -> Iterator[Any]:
    decode, skip = json.JSONDecoder().raw_decode, GAP.match
    held, in_array, ended = file.read(BLOCK), False, False
    at = start.end() if (start := re.match(rf"\s*{ASSIGNMENT}", held)) else 0
    opens_arrays = not ARRAY_LINES.match(held, at)
    while True:
        at = skip(held, at).end()  # type: ignore[union-attr]
        if opens_arrays and held[at : at + 1] == ("]" if in_array else "["):
            at, in_array = at + 1, not in_array
            continue
        if ended and at == len(held):
            if in_array:
                raise AffrontError("it ends inside a JSON array, so it is cut short")
            return
        try:
            value, end = decode(held, at)
            if ended or end + LONGEST_TOKEN < len(held):
                yield value
                at = end
                continue
        except json.JSONDecodeError as error:
            is_cut = error.pos + LONGEST_TOKEN > len(held) or error.msg.startswith("Unterminated")
            if ended or not is_cut:
                line += held[: error.pos].rstrip().count("\n") if is_cut else error.lineno - 1
                raise AffrontError(
                    f"line {line} is not valid JSON ({error.msg.removesuffix(' at')}); "
                    "--format lines scores each line whole"
                ) from None
        except ValueError as error:  # a number of thousands of digits
            raise AffrontError(str(error).partition(";")[0]) from None
        line += held.count("\n", 0, at)
        more = file.read(max(BLOCK, 8 * (len(held) - at)))  # so that few attempts are wasted
        held, at, ended = held[at:] + more, 0, not more
