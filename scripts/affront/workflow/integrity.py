"""A ledger of what each job wrote, so that a file damaged since is made again and never read."""

from pathlib import Path

from affront.files import files_in, fingerprint, read_json, sha256, write_json

LEDGER = Path("results/.records/checksums")
CACHES = {("results", name) for name in ("downloads", "data", "runs")}  # reports may be edited


def stamp(file: Path) -> list[int]:
    status = file.stat()
    return [status.st_size, status.st_mtime_ns]


def entry_of(output: Path) -> Path:
    return LEDGER / f"{fingerprint(str(output))}.json"


def forget(output: Path) -> None:
    entry_of(output).unlink(missing_ok=True)


def record(output: Path) -> None:
    if output.parts[:2] not in CACHES:
        return
    files = {str(file): [sha256(file), stamp(file)] for file in files_in(output)}
    write_json(entry_of(output), {"output": str(output), "files": files})


def set_aside_damaged() -> list[Path]:
    """Rename each output whose bytes changed after its job ended, and return those."""
    damaged = []
    for entry in LEDGER.glob("*.json"):
        content = read_json(entry)
        output, files = Path(content["output"]), content["files"]
        moved = [name for name, (_, seen) in files.items() if not is_stamped(Path(name), seen)]
        if not moved or not output.exists():
            continue
        if all(Path(name).exists() and sha256(Path(name)) == files[name][0] for name in moved):
            stamps = {name: [files[name][0], stamp(Path(name))] for name in moved}
            write_json(entry, content | {"files": files | stamps})  # touched or copied, no more
        else:
            output.rename(output.with_name(f"{output.name}.damaged-{entry.stat().st_mtime_ns}"))
            damaged.append(output)
    return damaged


def is_stamped(file: Path, seen: list[int]) -> bool:
    return file.exists() and stamp(file) == seen
