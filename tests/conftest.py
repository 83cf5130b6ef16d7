import os
from pathlib import Path

import pytest
from hypothesis import settings

from public_data import FILES
from running import need
from tiny import build_encoder

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
# Two test processes share the cores, and threads that spin while they wait would starve each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OMP_WAIT_POLICY", "passive")


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return build_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def mirror(tmp_path_factory):
    """Only the files that `make test-data` fetches, so that no test can come to need another."""
    folder, listed = os.environ.get("AFFRONT_MIRROR"), tmp_path_factory.mktemp("mirror")
    is_whole = folder and all(Path(folder, path).exists() for path in FILES)
    need(is_whole, "public data in AFFRONT_MIRROR, from `make test-data`")
    for path in FILES:
        (listed / path).parent.mkdir(parents=True, exist_ok=True)
        (listed / path).symlink_to(Path(folder, path).resolve())
    return listed


@pytest.fixture(scope="session")
def compact():
    from affront import Scorer

    return Scorer.load()
