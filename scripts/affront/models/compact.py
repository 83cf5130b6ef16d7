"""A small encoder in 8 bits, run by ONNX Runtime."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from affront.models.passage_classifier import PassageClassifier, mean_by_owner
from affront.provenance import cpu_fact, job_threads
from affront.text.words import Words

NETWORK, TOKENIZER = "network.onnx", "tokenizer.json"
MAX_LENGTH = 512  # a passage never has more tokens than this, so none is cut short
POSTS_PER_TASK = 32
SLOWER_FUSIONS = ["SkipLayerNormFusion"]  # its kernel takes five times as long as the two apart


def open_session(network: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    if "vnni" not in cpu_fact("flags"):  # the fast 8-bit products would overflow
        options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(
        network, options, ["CPUExecutionProvider"], disabled_optimizers=SLOWER_FUSIONS
    )


class Compact(PassageClassifier):
    concurrency = 2  # its network uses every core; a second batch is normalised meanwhile
    has_vectors = True

    def start(self, network: bytes, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_LENGTH)
        self.session = open_session(network)

    def run(self, passages: Words, outputs: list[str]) -> np.ndarray:
        """Each passage runs alone, since the 8-bit scales come from the whole input of a run."""

        def run_some(texts: list[str]) -> list[np.ndarray]:
            encoded = self.tokenizer.encode_batch_fast(texts)  # unlike encode, it frees the GIL
            inputs = [{"ids": np.array([text.ids])} for text in encoded]
            return [np.hstack(self.session.run(outputs, one)) for one in inputs]

        distinct = passages.texts().dictionary_encode()
        texts = distinct.dictionary.to_pylist() or [""]
        tasks = [texts[at : at + POSTS_PER_TASK] for at in range(0, len(texts), POSTS_PER_TASK)]
        with ThreadPoolExecutor(job_threads()) as executor:
            results = executor.map(run_some, tasks) if len(tasks) > 1 else map(run_some, tasks)
            return np.vstack([row for rows in results for row in rows])[distinct.indices.to_numpy()]

    def logits(self, passages: Words) -> np.ndarray:
        return self.run(passages, ["logits"])

    def read_with_vectors(self, posts: Words) -> tuple[np.ndarray, np.ndarray]:
        passages, owners = self.cut(posts)
        outputs = self.run(passages, ["logits", "pooled"])
        logits, vectors = np.hsplit(outputs, [sum(self.class_counts)])
        pooled = mean_by_owner(vectors, owners).astype(np.float32)
        return self.pool(logits.astype(np.float64), owners), pooled

    def load(self, folder: Path) -> None:
        super().load(folder)
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self.start((folder / NETWORK).read_bytes(), tokenizer)
