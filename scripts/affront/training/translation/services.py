"""One request to each online service. A status that is an error raises requests.HTTPError.

Only Google goes through deep-translator. Its Microsoft client calls the public host whatever the
URL. Its Libre client demands a key, puts it in the URL, and lacks Traditional Chinese.
"""

import os
import re
from functools import partialmethod
from typing import Any
from unittest.mock import patch

import requests
from deep_translator import GoogleTranslator
from deep_translator.constants import BASE_URLS

from affront.training.translation.round_trip import Untranslated
from affront.training.translation.settings import Translation

KEYS = {"microsoft": "MICROSOFT_API_KEY", "libre": "LIBRE_API_KEY"}
TRADITIONAL_CHINESE = {"google": "zh-TW", "microsoft": "zh-Hant", "libre": "zt"}
GOOGLE_ERROR_PAGE = re.compile(r"Error \d{3} \(.*\)!!1")  # its title, in any language


def google(text: str, source: str, target: str, settings: Translation) -> str:
    url = {"GOOGLE_TRANSLATE": settings.url} if settings.url else {}
    # deep-translator sets no time-out, and does not tell which status it got.
    request = partialmethod(requests.Session.request, **strict(settings))
    with patch.dict(BASE_URLS, url), patch.object(requests.Session, "request", request):
        reply = GoogleTranslator(source, target).translate(text) or ""
    if GOOGLE_ERROR_PAGE.match(reply):  # it comes back as if it were the translation
        raise Untranslated("the reply was an error page")
    return reply


def microsoft(text: str, source: str, target: str, settings: Translation) -> str:
    region = {"Ocp-Apim-Subscription-Region": settings.region} if settings.region else {}
    reply = requests.post(
        endpoint(settings.url or BASE_URLS["MICROSOFT_TRANSLATE"]),
        params={"api-version": "3.0", "from": source, "to": target},
        headers={"Ocp-Apim-Subscription-Key": key(settings)} | region,
        json=[{"Text": text}],
        **strict(settings),
    )
    return reply.json()[0]["translations"][0]["text"]


def libre(text: str, source: str, target: str, settings: Translation) -> str:
    assert settings.url
    body = {"q": text, "source": source, "target": target, "format": "text"}
    if api_key := key(settings):
        body["api_key"] = api_key
    reply = requests.post(endpoint(settings.url), json=body, **strict(settings))
    return reply.json()["translatedText"]


SERVICES = {"google": google, "microsoft": microsoft, "libre": libre}


def key(settings: Translation) -> str:
    return os.environ.get(KEYS.get(settings.service, ""), "").strip()


def endpoint(url: str) -> str:
    """People give a server's address, or copy a whole request's."""
    return url.partition("?")[0].rstrip("/").removesuffix("/translate") + "/translate"


def strict(settings: Translation) -> dict[str, Any]:
    """Options for requests: neither wait for ever, nor take an error for an answer."""
    hooks = {"response": lambda reply, **_: reply.raise_for_status()}
    return {"timeout": settings.timeout, "hooks": hooks}
