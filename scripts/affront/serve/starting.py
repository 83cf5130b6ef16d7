"""What is done and said before the first request."""

import gc
import sys

import pyarrow as pa

from affront.http.keys import VARIABLE
from affront.serve import moderations
from affront.serve.perspective import attributes
from affront.serve.service import Service
from affront.text.identification import likely_languages

# Each makes the scorer read a word list or compile a pattern that it otherwise leaves for later.
SAMPLES = (
    "Y0u f*ck!ng idi0t 🙂 #getlost",
    "> Zitat\nDas wärmt auf",
    "Привет, мир 你好",
    "a b " * 200,
)


def warm_up(service: Service) -> None:
    service.scheduler.scorer().score(pa.array(SAMPLES, pa.large_string()))
    likely_languages(SAMPLES[0])
    gc.freeze()  # the word lists would be searched for cycles again and again
    gc.set_threshold(10_000)
    # A short post gives up the GIL hundreds of times, and would wait 5 ms each for a long one.
    sys.setswitchinterval(0.0005)


def greeting(service: Service, url: str) -> str:
    scored = [name for name, column in attributes.MAIN.items() if column in service.assessed]
    key = f"Clients need the key in {VARIABLE}." if service.key else "Any key is accepted."
    return "\n".join(
        [
            f"Serving {service.model} at {url} (the API's docs are at /docs). {key}",
            f"Perspective's attributes that it scores: {', '.join(scored) or 'none'}.",
            "OpenAI's categories that it does not assess, which are always false: "
            f"{', '.join(moderations.unassessed(service))}.",
        ]
    )
