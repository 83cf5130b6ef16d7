"""A digest of the code that a job runs, so that an edit reruns just the jobs that it can change.

Snakemake does not look inside the modules that a command imports. Imports are found without
importing anything, and comments, docstrings and layout do not count.
"""

import ast
import hashlib
import json
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from affront.files import fingerprint, sha256, write_json

ROOT = Path(__file__).parents[2]
DOCUMENTED = ast.Module | ast.ClassDef | ast.FunctionDef
# Parsing every module would be a third of a dry run's time.
PARSED = Path("results/.records/parsed")


def locate(module: str) -> Path | None:
    roots = [ROOT] if module.split(".")[0] == "affront" else [Path(), *map(Path, sys.path)]
    relative = module.replace(".", "/")
    candidates = (root / f"{relative}{end}" for root in roots for end in (".py", "/__init__.py"))
    return next((path for path in candidates if path.is_file()), None)


def parse(source: bytes) -> tuple[str, list[str], list[str]]:
    """A module's digest, the names that it may import, and the files in its DATA_FILES."""
    tree = ast.parse(source)
    imports: list[str] = []
    data_files: list[str] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            imports += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "DATA_FILES":
            data_files = ast.literal_eval(node.value)
        elif isinstance(node, DOCUMENTED) and ast.get_docstring(node) is not None:
            del node.body[0]
    return fingerprint(ast.unparse(tree)), imports, data_files


@cache
def summary(path: Path) -> tuple[str, list[str]]:
    source = path.read_bytes()
    entry = PARSED / hashlib.sha256(source).hexdigest()
    try:
        digest, imports, data_files = json.loads(entry.read_bytes())
    except OSError, ValueError:
        digest, imports, data_files = parse(source)
        if PARSED.parent.is_dir():  # only in a folder that the workflow has run in
            with suppress(OSError):
                write_json(entry, [digest, imports, data_files])
    data = [sha256(file) for pattern in data_files for file in sorted(path.parent.glob(pattern))]
    return fingerprint([digest, data]), imports


@cache
def code_digest(*modules: str) -> str:
    """Covers the modules, and all that they import from affront or from their own package."""
    packages = {"affront", *(module.split(".")[0] for module in modules)}
    digests: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        module = waiting.pop()
        if module not in digests and module != "affront" and (path := locate(module)):
            digests[module], imports = summary(path)
            waiting += [name for name in imports if name.split(".")[0] in packages]
    return fingerprint(digests)
