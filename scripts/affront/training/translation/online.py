"""An online service, with a rate limit and retries, and its failures told apart."""

import re
import time
from collections.abc import Sequence

import requests
import tenacity

from affront.errors import AffrontError
from affront.files import fingerprint
from affront.training.translation.round_trip import TooLong, Untranslated
from affront.training.translation.services import KEYS, SERVICES, TRADITIONAL_CHINESE, key
from affront.training.translation.settings import Translation

LONGEST = 4999  # characters: Google's limit. A server's own may be lower.
LONGEST_URL = 8000  # all that HTTP asks a server to take
SAYS_TOO_LONG = re.compile("text is too long|maximum request size|exceeds text limit")


class OnlineTranslator:
    batch_size = 1

    def __init__(self, source: str, target: str, settings: Translation) -> None:
        if settings.service == "microsoft" and not key(settings):
            raise AffrontError(f"the translation service needs its key in {KEYS['microsoft']}")
        self.settings = settings
        chinese = TRADITIONAL_CHINESE[settings.service]
        self.source, self.target = (chinese if c == "zh-TW" else c for c in (source, target))
        self.identity = fingerprint([settings.recipe(), [self.source, self.target]])
        self.interval, self.next_request = 1 / settings.requests_per_second, 0.0
        self.retrying = tenacity.Retrying(
            stop=tenacity.stop_after_attempt(settings.attempts),
            wait=tenacity.wait_exponential(2 * self.interval, max=60),
            retry=tenacity.retry_if_exception(lambda error: type(error) is Untranslated),
            reraise=True,
        )

    def __call__(self, texts: Sequence[str]) -> list[str | Untranslated]:
        try:
            return [self.retrying(self.request, texts[0])]
        except Untranslated as failure:
            return [failure]

    def request(self, text: str) -> str:
        if len(text) > LONGEST:
            raise TooLong
        time.sleep(max(0.0, self.next_request - time.monotonic()))
        self.next_request = time.monotonic() + self.interval
        translate = SERVICES[self.settings.service]
        try:
            reply = translate(text, self.source, self.target, self.settings).strip()
        except Untranslated:
            raise
        except requests.HTTPError as error:
            assert error.response is not None
            raise self.refusal(error.response) from None
        except Exception as error:  # they have no common base, and a message may quote the key
            raise Untranslated(f"of {type(error).__name__}") from None
        if not reply:
            raise Untranslated("the reply was empty")
        return reply

    def refusal(self, reply: requests.Response) -> Exception:
        service, status = self.settings.service, reply.status_code
        overlong = SAYS_TOO_LONG.search(reply.text) or len(reply.url) > LONGEST_URL
        if status in (413, 414) or (status == 400 and overlong):
            return TooLong()
        why = f"{service} answered {status}"
        if "json" in reply.headers.get("Content-Type", ""):
            said = (
                reply.text.replace(secret, "...") if (secret := key(self.settings)) else reply.text
            )
            why += f" {' '.join(said.split())[:300]}"
        if status in (401, 403) and service in KEYS:
            region = " and translation.region" if service == "microsoft" else ""
            return AffrontError(f"{why}. Check {KEYS[service]}{region}.")
        return Untranslated(why)
