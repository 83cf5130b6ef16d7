"""The registry, on the demo's samples and on the real files."""

import pytest

from affront import AffrontError
from affront.corpora.assets import ASSETS
from affront.corpora.corpus import label_column
from affront.corpora.olid import OLID
from affront.corpora.registry import CORPORA


def assert_is_as_its_row_says(corpus, posts):
    assert set(posts["split"]) == set(corpus.splits)
    assert posts["text"].notna().all()
    assert not posts.duplicated(["split", "id"]).any()
    assert set(posts.filter(like="label_")) == set(map(label_column, corpus.heads))
    for name, head in corpus.heads.items():
        assert set(posts[label_column(name)].dropna()) == set(head.labels)


@pytest.mark.parametrize("corpus", CORPORA.values(), ids=CORPORA)
def test_the_demo_has_a_sample_and_each_file_has_its_terms(corpus):
    assert_is_as_its_row_says(corpus, corpus.read(corpus.source.samples))
    assert all(ASSETS[path].licence and ASSETS[path].credit for path in corpus.source.paths)


@pytest.mark.parametrize("corpus", CORPORA.values(), ids=CORPORA)
def test_the_real_files(corpus, mirror):
    assert_is_as_its_row_says(corpus, corpus.read([mirror / path for path in corpus.source.paths]))


def test_a_label_with_no_meaning_is_refused(tmp_path):
    training, *others = OLID.source.samples
    (tmp_path / "edited").write_text(training.read_text().replace("\tUNT\t", "\tunt\t"))
    with pytest.raises(AffrontError, match="unknown label 'unt'"):
        OLID.read([tmp_path / "edited", *others])
