"""`affront serve`."""

import os
from typing import Annotated

import typer
from typer import Option

from affront.allocation import prepare_for_scoring
from affront.cli.options import PolicyFile, Threshold, Trust


def serve(
    host: Annotated[
        str, Option(help="Any address but this machine's own needs a key in AFFRONT_KEY.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8080,
    model: Annotated[
        str | None, Option(help="compact (the default), linear, or a model folder.")
    ] = None,
    policy: PolicyFile = None,
    threshold: Threshold = None,
    trust: Trust = None,
    max_wait: Annotated[
        float,
        Option(min=0, metavar="SECONDS", help="In a crowd, answer 429 rather than take longer."),
    ] = 0.3,
) -> None:
    """Score posts over HTTP, also for clients of Perspective and of OpenAI's moderation."""
    from affront.http.keys import key_for
    from affront.http.listener import Listener

    listener = Listener(host, port)
    key = key_for(listener.is_loopback)

    prepare_for_scoring()
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")  # its idle threads would spin
    from affront.scorer import Scorer
    from affront.serve.app import build_app
    from affront.serve.service import Service
    from affront.serve.starting import greeting, warm_up

    scorer = Scorer.load(model, threshold=threshold, policy=policy, trust=trust or ())
    service = Service(lambda: scorer, key, max_wait)
    app = build_app(service)
    warm_up(scorer)
    listener.open()
    typer.echo(greeting(service, listener.url), err=True)
    listener.run(app)
