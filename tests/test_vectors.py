import gzip
import zipfile

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

from affront.errors import AffrontError
from affront.papers.ltl_ude.embedding import WordVectors
from affront.papers.ltl_ude.word2vec import convert

GLOVE = "cat 1 0 0.5\ndog 0 2 -1\n42 9 9 9\n"


def write(path):
    if path.name == "binary.bin":
        vectors = KeyedVectors(3)
        vectors.add_vectors(["cat", "dog"], [[1, 0, 0.5], [0, 2, -1]])
        vectors.save_word2vec_format(str(path), binary=True)
    elif path.suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("crawl.vec", "3 3\n" + GLOVE.replace("\n", " \n"))
    elif path.suffix == ".gz":
        path.write_bytes(gzip.compress(GLOVE.encode()))
    else:
        path.write_text(GLOVE if path.stem == "glove" else "3 3\n" + GLOVE)


@pytest.mark.parametrize(
    "name", ["glove.txt", "glove.txt.gz", "text.vec", "crawl.vec.zip", "binary.bin"]
)
def test_each_format_gives_the_same_pooled_vectors(tmp_path, name):
    write(tmp_path / name)
    convert(tmp_path / name, tmp_path / "converted")
    pooled = WordVectors(tmp_path / "converted").pool([["cat", "dog", "cat", "42", "emu"], ["!"]])
    assert pooled["sum"].tolist() == [[2, 2, 0], [0, 0, 0]]
    assert pooled["words"].tolist() == [3, 0]


def test_fasttexts_own_format(tmp_path):
    model = FastText([["cat", "dog"]] * 5, vector_size=4, min_count=1, bucket=50)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    convert(tmp_path / "model.bin", tmp_path / "converted")
    assert np.allclose(WordVectors(tmp_path / "converted").pool([["cat"]])["sum"], model.wv["cat"])


def test_another_kind_of_file_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("these are not vectors\n")
    with pytest.raises(AffrontError, match="not a word2vec"):
        convert(tmp_path / "notes.txt", tmp_path / "converted")


def test_an_encoders_word_vector_does_not_depend_on_the_other_words(encoder):
    vectors = WordVectors(encoder)
    together = vectors.pool([["soup"], ["the", "library", "reopens"]])
    assert np.array_equal(vectors.pool([["soup"]])["sum"][0], together["sum"][0])
