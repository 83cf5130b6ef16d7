"""The discovery document, from which Google's client libraries build themselves."""

from functools import cache
from typing import Any

import msgspec

from affront.serve.perspective import batch
from affront.serve.perspective.analyze import ANALYZE
from affront.serve.perspective.suggest import SUGGEST

PATH = "/$discovery/rest"
NAME, VERSION = "commentanalyzer", "v1alpha1"
METHODS = {"analyze": ANALYZE, "suggestscore": SUGGEST}
IGNORED_PARAMETERS = ("$.xgafv", "alt", "fields", "prettyPrint", "quotaUser")


def document(root_url: str) -> dict[str, Any]:
    """Clients send their calls to `root_url`."""
    return {
        "kind": "discovery#restDescription",
        "discoveryVersion": "v1",
        "id": f"{NAME}:{VERSION}",
        "name": NAME,
        "version": VERSION,
        "title": "affront, in place of the Perspective API",
        "protocol": "rest",
        "rootUrl": root_url,
        "baseUrl": root_url,
        "servicePath": "",
        "batchPath": batch.PATH.lstrip("/"),
        "parameters": {
            name: {"type": "string", "location": "query"} for name in ("key", *IGNORED_PARAMETERS)
        },
        "schemas": schemas(),
        "resources": {
            "comments": {
                "methods": {
                    name: {
                        "id": f"{NAME}.comments.{name}",
                        "description": operation.answer.__doc__,
                        "path": operation.path.lstrip("/"),
                        "httpMethod": "POST",
                        "parameters": {},
                        "parameterOrder": [],
                        "request": {"$ref": operation.request.__name__},
                        "response": {"$ref": operation.response.__name__},
                    }
                    for name, operation in METHODS.items()
                }
            }
        },
    }


@cache
def schemas() -> dict[str, Any]:
    kinds = [kind for method in METHODS.values() for kind in (method.request, method.response)]
    _, components = msgspec.json.schema_components(kinds, ref_template="{name}")
    return {name: {"id": name} | without_unions(schema) for name, schema in components.items()}


def without_unions(schema: Any) -> Any:
    """Google's dialect of JSON Schema has none, so each becomes its first kind that is not null."""
    if not isinstance(schema, dict):
        return schema
    choices = [choice for choice in schema.get("anyOf", ()) if choice.get("type") != "null"]
    schema = schema | (choices[0] if choices else {})
    if "enum" in schema:
        schema = schema | {"type": "string", "enum": list(filter(None, schema["enum"]))}
    left_out = {"anyOf", "required", "default"}
    return {name: without_unions(part) for name, part in schema.items() if name not in left_out}
