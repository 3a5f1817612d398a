from .doc.from_transcript import to_doc as to_doc
from .errors import InputError as InputError
from .errors import InputWarning as InputWarning
from .pipeline.loading import add_to as add_to
from .pipeline.loading import load as load
from .readers.dispatch import read as read
from .readers.dispatch import read_all as read_all
from .readers.objects import from_segments as from_segments
from .readers.objects import from_words as from_words
from .splitting.run import split as split
from .splitting.sentence import Sentence as Sentence
from .splitting.sentence import sentences as sentences
from .splitting.stream import Stream as Stream
from .transcript.transcript import Transcript as Transcript
from .writers.dispatch import render as render
from .writers.dispatch import subtitles as subtitles
from .writers.dispatch import write as write
from .writers.subtitle_cues import Cue as Cue

__version__: str
