import hashlib
import http.server
import json
import os
import socket
import subprocess
import sys
import threading

import pytest

from affront.corpora.download import fetch_file, fetch_model
from affront.errors import AffrontError
from tiny import ROOT

BODY = b"id\ttweet\n" * 1000
SHA = hashlib.sha256(BODY).hexdigest()


class Files(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(404 if self.path == "/gone" else 200)
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write({"/wrong": BODY.upper(), "/cut": BODY[:100]}.get(self.path, BODY))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.delenv("AFFRONT_MIRROR", raising=False)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("fault", ["gone", "wrong", "cut"])
def test_a_bad_source_leaves_nothing_and_the_second_url_is_tried(site, tmp_path, fault):
    out = tmp_path / "posts.tsv"
    with pytest.raises(AffrontError, match=f"{site}/{fault}"):
        fetch_file("olid/posts.tsv", [f"{site}/{fault}"], SHA, None, out)
    assert list(tmp_path.iterdir()) == []
    fetch_file("olid/posts.tsv", [f"{site}/{fault}", f"{site}/good"], SHA, None, out)
    assert out.read_bytes() == BODY


def test_a_file_with_no_checksum_is_held_to_its_size(site, tmp_path):
    with pytest.raises(AffrontError, match="wrong size"):
        fetch_file("big.zip", [f"{site}/good"], "", len(BODY) + 1, tmp_path / "big.zip")


def test_no_network_names_the_file_its_url_and_the_mirror(tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unanswered.getsockname()[1]}/posts.tsv"
        with pytest.raises(AffrontError, match=f"some/posts.tsv.*{url}.*AFFRONT_MIRROR"):
            fetch_file("some/posts.tsv", [url], SHA, None, tmp_path / "posts.tsv")


def test_a_filled_folder_is_a_mirror_and_is_checked_too(site, tmp_path, monkeypatch):
    first, second = tmp_path / "first", tmp_path / "second"
    fetch_file("olid/posts.tsv", [f"{site}/good"], SHA, None, first / "olid/posts.tsv")
    (first / "models/org/name").mkdir(parents=True)
    (first / "models/org/name/config.json").write_text("{}")
    monkeypatch.setenv("AFFRONT_MIRROR", str(first))
    fetch_file("olid/posts.tsv", [f"{site}/gone"], SHA, None, second / "posts.tsv")
    fetch_model("org/name", None, second / "model")
    assert (second / "posts.tsv").read_bytes() == BODY
    assert (second / "model/config.json").read_text() == "{}"

    (first / "olid/posts.tsv").write_bytes(b"damaged")
    with pytest.raises(AffrontError, match="wrong sha256"):
        fetch_file("olid/posts.tsv", [], SHA, None, second / "again.tsv")


class Hub(http.server.BaseHTTPRequestHandler):
    """Hugging Face's API, for one model whose files each hold their own name."""

    def do_GET(self):
        commit, path = "c" * 40, self.path.partition("?")[0]
        name = path.partition(f"/resolve/{commit}/")[2]
        tree = [{"type": "file", "path": n, "size": len(n), "oid": n} for n in self.server.files]
        body = name or json.dumps(tree if "/tree/" in path else {"id": "org/name", "sha": commit})
        self.server.asked.add(name)
        self.send_response(200)
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", hashlib.sha1(name.encode()).hexdigest())
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode() if self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


SMALL = "config.json bpe.codes vocab.txt dict.txt source.spm spiece.model entity_vocab.json"
UNNEEDED = "tf_model.h5 flax_model.msgpack rust_model.ot model.onnx model.onnx_data optimizer.pt "
UNNEEDED += (
    "onnx/config.json q4.gguf consolidated.safetensors model.fp16.safetensors fairseq.tar.gz"
)


@pytest.mark.parametrize(
    ("weights", "spare"),
    [
        ("model.safetensors", "pytorch_model.bin"),
        ("model.safetensors.index.json model-00001-of-00001.safetensors", "training_args.bin"),
        ("pytorch_model.bin", "pytorch_model.fp16.bin"),
    ],
)
def test_a_model_comes_with_all_its_small_files_and_one_set_of_weights(tmp_path, weights, spare):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.files, hub.asked = f"{SMALL} {weights} {spare} {UNNEEDED}".split(), set()
        threading.Thread(target=hub.serve_forever, args=[0.01], daemon=True).start()
        env = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": str(tmp_path)}
        env |= {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}
        env |= {"AFFRONT_MIRROR": "", "PYTHONPATH": str(ROOT / "scripts")}
        program = "from affront.corpora.download import *; fetch_model('org/name', None, Path('m'))"
        subprocess.run(
            [sys.executable, "-c", program], cwd=tmp_path, env=os.environ | env, check=True
        )
        hub.shutdown()
    needed = set(f"{SMALL} {weights}".split())
    assert {file.name for file in (tmp_path / "m").iterdir()} == hub.asked - {""} == needed
