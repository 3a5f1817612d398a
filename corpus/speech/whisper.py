"""Recognition by faster-whisper, written out in openai-whisper's shape."""

from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np


def transcribe(audio: np.ndarray, size: str, models: Path) -> dict[str, Any]:
    # Greedy and unprompted, so that runs repeat and one bad window does not spoil the next.
    stream, _ = _model(size, models).transcribe(
        audio,
        language="ja",
        beam_size=1,
        temperature=0.0,
        condition_on_previous_text=False,
        word_timestamps=True,
    )
    segments = [{**asdict(segment), "id": number} for number, segment in enumerate(stream)]
    return {"text": "".join(s["text"] for s in segments), "segments": segments, "language": "ja"}


@cache
def _model(size: str, models: Path) -> Any:
    from faster_whisper import WhisperModel

    folder = models / f"whisper-{size}"
    if not (folder / "tokenizer.json").exists():
        from ctranslate2.converters import TransformersConverter

        converter = TransformersConverter(f"openai/whisper-{size}", copy_files=["tokenizer.json"])
        converter.convert(str(folder), quantization="int8", force=True)
    return WhisperModel(str(folder), device="cpu", compute_type="int8", cpu_threads=1)
