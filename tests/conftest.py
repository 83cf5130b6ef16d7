import os
from pathlib import Path

import pytest
from hypothesis import settings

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
def mirror():
    folder = os.environ.get("AFFRONT_MIRROR")
    need(folder and Path(folder, "olid").is_dir(), "public data, in AFFRONT_MIRROR")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def compact():
    from affront import Scorer

    return Scorer.load()
