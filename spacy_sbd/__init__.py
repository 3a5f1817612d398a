"""Sentence boundaries for spoken Japanese.

spaCy imports this package for every pipeline, so each name is imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .errors import InputError as InputError
    from .loading import add_to as add_to
    from .loading import load as load
    from .output.cues import Cue as Cue
    from .output.sentence import Sentence as Sentence
    from .output.sentence import sentences as sentences
    from .output.splitting import split as split
    from .output.stream import Stream as Stream
    from .output.writing import render as render
    from .output.writing import subtitles as subtitles
    from .output.writing import write as write
    from .pipeline.documents import to_doc as to_doc
    from .transcript.objects import from_segments as from_segments
    from .transcript.objects import from_words as from_words
    from .transcript.reading import read as read
    from .transcript.reading import read_all as read_all
    from .transcript.transcript import Transcript as Transcript

    __version__: str
else:
    _HOMES = {
        "InputError": "errors",
        "add_to": "loading",
        "load": "loading",
        "Cue": "output.cues",
        "Sentence": "output.sentence",
        "sentences": "output.sentence",
        "split": "output.splitting",
        "Stream": "output.stream",
        "render": "output.writing",
        "subtitles": "output.writing",
        "write": "output.writing",
        "to_doc": "pipeline.documents",
        "from_segments": "transcript.objects",
        "from_words": "transcript.objects",
        "read": "transcript.reading",
        "read_all": "transcript.reading",
        "Transcript": "transcript.transcript",
    }
    __all__ = list(_HOMES)

    def __getattr__(name):
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f".{_HOMES[name]}", __name__), name)
        return value

    def __dir__():
        return sorted({*globals(), *_HOMES})
