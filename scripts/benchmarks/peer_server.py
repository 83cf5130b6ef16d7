"""toxic-bert behind LitServe: peer_server.py plain|tuned PORT."""

import sys
from typing import Any

from litserve import LitAPI, LitServer

from benchmarks.load import HOST
from benchmarks.scoring_work import BATCH, toxic_bert_scores


class ToxicBert(LitAPI):  # type: ignore[misc]
    def setup(self, device: str) -> None:
        self.scores, _ = toxic_bert_scores(tuned=self.max_batch_size > 1)

    def decode_request(self, request: dict[str, str]) -> str:
        return request["text"]

    def predict(self, texts: str | list[str]) -> Any:
        return self.scores(texts).tolist()

    def encode_response(self, scores: Any) -> dict[str, Any]:
        return {"scores": scores}


if __name__ == "__main__":
    kind, port = sys.argv[1:]
    api = ToxicBert(max_batch_size=BATCH, batch_timeout=0.005) if kind == "tuned" else ToxicBert()
    LitServer(api, accelerator="cpu").run(
        HOST, int(port), log_level="error", generate_client_file=False
    )
