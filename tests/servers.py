"""A real `affront serve` on loopback."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from typing import NamedTuple

from prometheus_client.parser import text_string_to_metric_families

import keywords
from running import wait_for
from tiny import ROOT

KEY = "open-sesame-1234"
PATH = os.pathsep.join(str(ROOT / name) for name in ("scripts", "tests"))  # with our models
ANALYZE, SUGGEST = "/v1alpha1/comments:analyze", "/v1alpha1/comments:suggestscore"


class Reply(NamedTuple):
    status: int
    body: object
    headers: object


class Server:
    def __init__(self, folder, process, key):
        self.folder, self.process, self.key = folder, process, key

        def address():
            assert process.poll() is None, self.log()
            return re.search(r"http://[\d.]+:(\d+) ", self.log())

        self.port = int(wait_for(address)[1])
        self.url = f"http://127.0.0.1:{self.port}"

    def log(self):
        return (self.folder / "log").read_text()

    def send(self, path, body=None, headers=None):
        """A connection whose reply is still to be read. With no `headers` it sends the key."""
        headers = {"authorization": f"Bearer {self.key}"} if headers is None else headers
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        content = json.dumps(body) if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, content, headers)
        return connection

    def ask(self, *arguments, **keywords):
        return reply_to(self.send(*arguments, **keywords))

    def analyze(self, text, *attributes, **fields):
        requested = {name: {} for name in attributes or ["TOXICITY"]}
        return self.ask(
            ANALYZE, {"comment": {"text": text}, "requestedAttributes": requested} | fields
        )

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.ask("/metrics").body)
        samples = [sample for family in families for sample in family.samples]
        return sum(
            sample.value
            for sample in samples
            if sample.name == f"affront_{name}" and labels.items() <= sample.labels.items()
        )

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)


def reply_to(connection):
    response = connection.getresponse()
    body = response.read().decode()
    connection.close()
    is_json = response.getheader("content-type") == "application/json"
    return Reply(response.status, json.loads(body) if is_json else body, response.headers)


@contextmanager
def served(folder, *options, key=""):
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "affront", "serve", "--port", "0", *map(str, options)],
            cwd=folder,
            env=os.environ | {"AFFRONT_KEY": key, "PYTHONPATH": PATH},
            stdout=log,
            stderr=log,
        )
    try:
        yield Server(folder, process, key)
    finally:
        process.kill()
        process.wait()


def serve_keywords(folder, *options, key=KEY):
    (model := folder / "model").mkdir()
    keywords.save(model, languages=("en", "de", "pt"))
    return served(folder, "--model", model, "--trust", keywords.CLASS, *options, key=key)
