"""The public files that the tests read. `make test-data` runs this, to fetch them into a mirror."""

import sys
from pathlib import Path

from affront.corpora import assets
from affront.corpora.download import fetch_file

# The workflow's own files, less the gigabytes of word vectors, and those that only tests need.
FILES = {path: asset for path, asset in assets.ASSETS.items() if path != assets.FASTTEXT}
FILES |= assets.read_assets(Path(__file__).with_suffix(".tsv"))

if __name__ == "__main__":
    for path, asset in FILES.items():
        if not (out := Path(sys.argv[1], path)).exists():
            fetch_file(path, asset.urls, asset.sha256, None, out)
