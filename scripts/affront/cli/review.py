"""`affront review`."""

import sys
from contextlib import ExitStack, nullcontext
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from affront.allocation import prepare_for_scoring
from affront.cli.options import Encoding, Force, Header, Sheet, Text, Trust
from affront.cli.progress import progress_bar
from affront.errors import AffrontError

if TYPE_CHECKING:
    from affront.http.listener import Listener
    from affront.review.importing import Options
    from affront.review.project import Project

DEMO = Path(__file__).parents[1] / "review/demo.csv"
USUAL_PORT = 8350


def column(what: str) -> typer.models.OptionInfo:
    return Option(metavar="COLUMN", help=f"The column of {what}.")


def review(
    files: Annotated[
        list[Path] | None, Argument(metavar="[FILE]...", help="Exports to add to the project.")
    ] = None,
    project: Annotated[
        Path | None, Option(metavar="FOLDER", help="Where posts and decisions are kept.")
    ] = None,
    text: Text = None,
    id: Annotated[str | None, column("the posts' ids")] = None,
    author: Annotated[str | None, column("their authors")] = None,
    time: Annotated[str | None, column("their times")] = None,
    label: Annotated[str | None, column("decisions that were already made")] = None,
    positive: Annotated[
        list[str] | None,
        Option(metavar="VALUE", help="A label that means remove. Repeat it for several."),
    ] = None,
    day_first: Annotated[
        bool | None, Option("--day-first/--month-first", help="How to read 03/04/2026.")
    ] = None,
    model: Annotated[
        str | None, Option(help="For a new project: compact (the default), linear, or a folder.")
    ] = None,
    trust: Trust = None,
    export: Annotated[
        Path | None, Option(metavar="OUT", help="Write every post and decision, and exit.")
    ] = None,
    erase_author: Annotated[
        str | None, Option(metavar="NAME", help="Erase this author's posts for good, and exit.")
    ] = None,
    erase_before: Annotated[
        datetime | None,
        Option(formats=["%Y-%m-%d"], metavar="DATE", help="Likewise, the posts before this day."),
    ] = None,
    force: Force = False,
    host: Annotated[
        str, Option(help="Any address but this machine's own needs a key in AFFRONT_KEY.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, Option(min=0, max=65535, help=f"By default {USUAL_PORT}, or any free one.")
    ] = None,
    browser: Annotated[bool, Option(help="Open the page in a browser.")] = True,
    demo: Annotated[bool, Option("--demo", help="Try it on mild, model-written posts.")] = False,
    format: Annotated[
        str | None, Option(help="The input's: csv, tsv, xlsx, json, jsonl, parquet or lines.")
    ] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    header: Header = None,
) -> None:
    """Review the worst posts in a browser, in a queue that learns from your decisions."""
    if demo and files:
        raise AffrontError("give either files or --demo")
    if not (project or demo):
        raise AffrontError("name a folder for the project with --project, or try --demo")
    if export and (export.is_dir() or (export.exists() and not force)):
        raise AffrontError(
            f"{export} {'is a folder' if export.is_dir() else 'exists; --force replaces it'}"
        )
    is_erasing = erase_author is not None or erase_before is not None

    prepare_for_scoring()
    from affront.http.keys import key_for
    from affront.review.importing import Options
    from affront.review.project import is_free
    from affront.tables.table import Hints
    from affront.tables.writing import Writer

    # Whatever can be refused is refused before a long import.
    listener = None if export or is_erasing else listen(host, port)
    key = key_for(listener.is_loopback) if listener else None
    if export:
        Writer(export)
    named = {"text": text, "id": id, "author": author, "time": time, "label": label}
    columns = {role: name for role, name in named.items() if name is not None}
    if not files and (columns or positive):
        raise AffrontError(f"--{next(iter(columns), 'positive')} needs a file to import")
    options = Options(
        columns, positive or (), day_first, Hints((), format, sheet, encoding, header)
    )

    with ExitStack() as stack:
        if project is None:
            from tempfile import TemporaryDirectory

            project = Path(stack.enter_context(TemporaryDirectory()), "demo")
        if demo and is_free(project):
            files = [DEMO]
        opened = with_files(project, files or [], options, model, trust or [])
        if is_erasing:
            from affront.review.erasing import erase
            from affront.review.filters import Filter

            wanted = Filter("any", author=erase_author, before=erase_before and erase_before.date())
            typer.echo(f"Erased {erase(opened, wanted):,} post(s).", err=True)
        if export:
            from affront.review.export import export as write

            typer.echo(f"Wrote {write(opened, export):,} post(s) to {export}.", err=True)
        if listener:
            show(opened, listener, key, browser)


def listen(host: str, port: int | None) -> Listener:
    from affront.http.listener import Listener

    try:
        return Listener(host, USUAL_PORT if port is None else port)
    except AffrontError:
        if port is not None:
            raise
        return Listener(host, 0)


def with_files(
    folder: Path, files: list[Path], options: Options, model: str | None, trust: list[str]
) -> Project:
    from affront.review.importing import add_files
    from affront.review.project import Project, is_free

    is_new = is_free(folder)
    if model and not is_new:
        raise AffrontError(f"{folder} keeps the model that it began with; --model is for a new one")
    opening = (
        Project.creating(folder, model, trust)
        if is_new and files
        else nullcontext(Project.open(folder, trust))
    )
    with opening as project, progress_bar("Scoring", None, shown=bool(files)) as progress:
        lines = add_files(project, files, options, progress) if files else []
    for line in lines:
        typer.echo(line, err=True)
    project = Project.open(folder, trust) if is_new else project
    project.update()
    return project


def show(project: Project, listener: Listener, key: str | None, browser: bool) -> None:
    import webbrowser
    from threading import Thread

    from affront.review.app import build_app

    app = build_app(project, key, listener.url.removeprefix("http://").rpartition(":")[0])
    sys.setswitchinterval(0.0005)  # each query must win the GIL back from the thread that learns
    listener.open()
    typer.echo(f"The queue is at {listener.url}. Ctrl+C stops it.", err=True)
    if browser:  # some browsers' commands return only when they close
        Thread(target=webbrowser.open, args=[listener.url], daemon=True).start()
    listener.run(app)
