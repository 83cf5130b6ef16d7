"""An online service through deep-translator, with the safeguards that the library lacks."""

import os
import re
import time
from collections.abc import Sequence
from functools import partialmethod
from typing import Any
from unittest.mock import patch

import deep_translator
import requests
import tenacity
from deep_translator.constants import BASE_URLS
from deep_translator.exceptions import NotValidLength, NotValidPayload

from affront.errors import AffrontError
from affront.training.translation.round_trip import Untranslated

# The class, its entry in BASE_URLS, and the variable that holds its key.
SERVICES = {
    "google": ("GoogleTranslator", "GOOGLE_TRANSLATE", None),
    "deepl": ("DeeplTranslator", "DEEPL_FREE", "DEEPL_API_KEY"),
    "microsoft": ("MicrosoftTranslator", "MICROSOFT_TRANSLATE", "MICROSOFT_API_KEY"),
    "libre": ("LibreTranslator", "LIBRE_FREE", "LIBRE_API_KEY"),
    "yandex": ("YandexTranslator", "YANDEX", "YANDEX_API_KEY"),
}
CHINESE = {"google": "zh-TW", "microsoft": "zh-hant"}
ERROR_PAGE = re.compile(
    r"error \d{3}|server error|that.s an error|try again later|too many requests|unusual traffic",
    re.I,
)


class OnlineTranslator:
    batch_size = 1  # and one thread: a shared client mixes up its replies

    def __init__(self, source: str, target: str, settings: dict[str, Any]) -> None:
        service = settings["service"]
        class_name, url_entry, variable = SERVICES[service]
        if variable and not os.environ.get(variable):
            raise AffrontError(f"the translation service {service} needs its key in {variable}")
        self.timeout = settings["timeout"]
        self.interval, self.next_request = 1 / settings["requests_per_second"], 0.0
        self.retrying = tenacity.Retrying(
            stop=tenacity.stop_after_attempt(settings["attempts"]),
            wait=tenacity.wait_exponential(2 * self.interval, max=60),
            retry=tenacity.retry_if_not_exception_type((NotValidLength, NotValidPayload)),
            reraise=True,
        )
        chinese = CHINESE.get(service, "zh")
        source, target = (chinese if code == "zh-TW" else code for code in (source, target))
        key = {"api_key": os.environ[variable]} if variable else {}
        url = {url_entry: settings["url"]} if settings["url"] else {}
        try:
            with patch.dict(BASE_URLS, url), self.time_limit():
                self.client = getattr(deep_translator, class_name)(
                    source=source, target=target, **key
                )
        except Exception as error:
            raise AffrontError(
                f"{service} cannot translate {source} to {target} because {why(error)}"
            ) from None

    def time_limit(self) -> Any:
        # deep-translator passes no time-out to requests, and ignores one that it is given.
        limited = partialmethod(requests.Session.request, timeout=self.timeout)
        return patch.object(requests.Session, "request", limited)

    def __call__(self, texts: Sequence[str]) -> list[str | Untranslated]:
        try:
            return [self.retrying(self.request, texts[0])]
        except Exception as error:  # its errors have no common base
            return [Untranslated(why(error))]

    def request(self, text: str) -> str:
        time.sleep(max(0.0, self.next_request - time.monotonic()))
        self.next_request = time.monotonic() + self.interval
        with self.time_limit():
            reply = self.client.translate(text)
        if not isinstance(reply, str) or not reply.strip():
            raise Untranslated("the reply was empty")
        if ERROR_PAGE.search(reply):  # it comes back as if it were the translation
            raise Untranslated("the reply was an error message")
        return reply


def why(error: Exception) -> str:
    """Only our own messages are repeated: a library's may quote a URL with the key in it."""
    return str(error) if isinstance(error, Untranslated) else f"of {type(error).__name__}"
