"""The OpenAPI document, and a page made of it that needs no network."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

import affront
from affront.serve.operation import Operation
from affront.serve.perspective import batch, discovery, errors

JSON = "application/json"
Schema = dict[str, Any]


def specification(operations: Sequence[Operation]) -> dict[str, Any]:
    kinds = {
        kind for each in operations for kind in (each.request, each.response, each.errors.body)
    }
    ordered = sorted(kinds, key=lambda kind: kind.__name__)
    _, schemas = msgspec.json.schema_components(ordered, ref_template="#/components/schemas/{name}")
    multipart = {"multipart/mixed": {"schema": {"type": "string"}}}
    paths = {
        each.path: post(
            each.answer.__doc__,
            content(each.request, example=each.example),
            content(each.response),
            each.errors.body,
        )
        for each in operations
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "affront", "version": affront.__version__},
        "paths": paths
        | {
            batch.PATH: post(batch.answer.__doc__, multipart, multipart, errors.ERRORS.body),
            discovery.PATH: get("The discovery document, for Google's client libraries.", JSON),
            "/health": get("Answers once the model has loaded.", JSON),
            "/metrics": get("Prometheus metrics.", "text/plain"),
        },
        "components": {
            "schemas": schemas,
            "securitySchemes": {
                "bearer": {"type": "http", "scheme": "bearer"},
                "query": {"type": "apiKey", "in": "query", "name": "key"},
            },
        },
    }


def content(kind: type, **more: Any) -> Schema:
    return {JSON: {"schema": {"$ref": f"#/components/schemas/{kind.__name__}"}, **more}}


def post(summary: str | None, request: Schema, response: Schema, error: type) -> Schema:
    return {
        "post": {
            "summary": summary,
            "security": [{"bearer": []}, {"query": []}, {}],
            "requestBody": {"required": True, "content": request},
            "responses": {
                "200": {"description": "Success", "content": response},
                "default": {"description": "A refusal", "content": content(error)},
            },
        }
    }


def get(summary: str, media_type: str) -> Schema:
    responses = {"200": {"description": "Success", "content": {media_type: {}}}}
    return {"get": {"summary": summary, "responses": responses}}


def page(document: dict[str, Any], root_url: str) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    environment.filters |= {"json": json.dumps, "prose": prose}
    return environment.get_template("docs.html").render(document, root=root_url.rstrip("/"))


def prose(text: str) -> Markup:
    return Markup(re.sub("`(.+?)`", r"<code>\1</code>", str(escape(text))))
