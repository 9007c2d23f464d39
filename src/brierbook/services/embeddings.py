"""A sentence-embedding model in ONNX form, which runs on this machine."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from brierbook.errors import ServiceError, UsageError
from brierbook.model.columns import Floats
from brierbook.model.wording import quote

USUAL = "Xenova/all-MiniLM-L6-v2"
_TOKENS, _AT_ONCE = 64, 64


class Embedder:
    def __init__(self) -> None:
        """BRIERBOOK_EMBEDDINGS may name another model on Hugging Face, or a folder that has one."""
        try:
            from onnxruntime import InferenceSession  # type: ignore[import-untyped]
            from tokenizers import Tokenizer
        except ImportError:
            raise UsageError("Similar names need an extra: pip install '.[similar]'") from None
        name = os.environ.get("BRIERBOOK_EMBEDDINGS", "").strip() or USUAL
        try:
            self._tokenizer = Tokenizer.from_file(_file(name, "tokenizer.json")).compile()
            self._session = InferenceSession(_file(name, "onnx/model.onnx"))
        except Exception as error:  # These libraries have no narrower class in common.
            raise ServiceError(
                f"The model {quote(name)} could not be fetched or loaded ({type(error).__name__}). "
                "BRIERBOOK_EMBEDDINGS can name a folder with tokenizer.json and onnx/model.onnx."
            ) from None

    def __call__(self, texts: Sequence[str]) -> Floats:
        """Return a row of length 1 for each text: the mean of its tokens."""
        batches = (texts[start : start + _AT_ONCE] for start in range(0, len(texts), _AT_ONCE))
        sums = np.concatenate(list(map(self._summed, batches)))
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))

    def _summed(self, texts: Sequence[str]) -> Floats:
        encoded = self._tokenizer.encode_batch(texts, padding=None)
        ids, mask = np.zeros((2, len(texts), _TOKENS), np.int64)
        for row, each in enumerate(encoded):
            size = min(len(each.ids), _TOKENS)
            ids[row, :size], mask[row, :size] = each.ids[:size], 1
        ids, mask = (part[:, : mask.sum(axis=1).max()] for part in (ids, mask))
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        wanted = {each.name: given[each.name] for each in self._session.get_inputs()}
        return np.asarray((self._session.run(None, wanted)[0] * mask[..., None]).sum(axis=1))


def _file(model: str, name: str) -> str:
    if Path(model).is_dir():
        return str(Path(model) / name)
    from huggingface_hub import hf_hub_download

    return hf_hub_download(model, name)
