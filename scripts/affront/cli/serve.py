"""`affront serve`."""

import os
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from affront.allocation import prepare_for_scoring
from affront.cli.options import PolicyFile, Threshold, Trust
from affront.errors import AffrontError


def serve(
    host: Annotated[
        str, Option(help="Any address but this machine's own needs a key in AFFRONT_KEY.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8080,
    model: Annotated[
        str | None, Option(help="compact (the default), linear, or a model folder.")
    ] = None,
    policy: PolicyFile = None,
    project: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            help="Use this review project's model and policy, and queue flagged posts there.",
        ),
    ] = None,
    threshold: Threshold = None,
    trust: Trust = None,
    max_wait: Annotated[
        float,
        Option(min=0, metavar="SECONDS", help="In a crowd, answer 429 rather than take longer."),
    ] = 0.3,
) -> None:
    """Score posts over HTTP, also for clients of Perspective and of OpenAI's moderation."""
    from affront.http.keys import key_for, read_key
    from affront.http.listener import Listener

    if project and (model or policy or threshold is not None):
        raise AffrontError("a project has its own model, policy and threshold: give only --project")
    listener = Listener(host, port)
    key = read_key("serving a project") if project else key_for(listener.is_loopback)

    prepare_for_scoring()
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")  # its idle threads would spin
    from affront.scorer import Scorer
    from affront.serve.app import build_app
    from affront.serve.service import Service
    from affront.serve.starting import greeting, warm_up

    if project:
        from affront.review.project import Project

        service = Service(Project.open(project, trust or ()), key, max_wait)
    else:
        scorer = Scorer.load(model, threshold=threshold, policy=policy, trust=trust or ())
        service = Service(scorer, key, max_wait)
    app = build_app(service)
    warm_up(service)
    listener.open()
    typer.echo(greeting(service, listener.url), err=True)
    listener.run(app)
