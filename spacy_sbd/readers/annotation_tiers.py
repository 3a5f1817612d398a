"""Praat TextGrid and ELAN files, whose tiers hold speech among much else."""

import re
from typing import Any, NamedTuple

from ..errors import InputError
from ..transcript.assembly import Piece, TimedWords, in_time_order, join, utterances
from ..transcript.characters import has_japanese
from ..transcript.transcript import Transcript
from .parsing import parse_xml

_WORD_TIER = re.compile(r"(?i)(?:(.+?) ?[-_ ] ?)?(?:words?|単語|形態素)")
_OTHER_TIER = re.compile(
    r"(?i)(?<![a-z])(?:phones?|phonemes?|segments?|moras?|syllables?|tones?|pos|gloss|kana|reading"
    r"|notes?|comments?|markers?|topics?|gestures?|translations?|ft|misc)(?![a-z])"
    r"|音素|モーラ|音節|品詞|読み|備考|注釈|コメント|メモ|話題|ジェスチャー?|視線|動作|訳$"
)
_SILENCE = {"sil", "silb", "sile", "sp", "spn", "pau", "#", "<sil>", "<p:>", "<eps>", "<unk>"}
_DECLARED_SIZE = re.compile(
    r'intervals: ?size ?= ?(\d+)|^"IntervalTier"\n(?:.*\n){3}(\d+)$', re.MULTILINE
)
_LONGEST_LINE = 20_000


class _Tier(NamedTuple):
    name: str
    participant: str | None
    pieces: list[Piece]

    @property
    def is_japanese(self) -> bool:
        return has_japanese("".join(piece.text for piece in self.pieces))


def is_textgrid(text: str) -> bool:
    return "ooTextFile" in text[:200]


def read_textgrid(text: str) -> Transcript:
    from praatio.utilities.errors import PraatioException
    from praatio.utilities.textgrid_io import parseTextgridStr

    lines = [line.strip() for line in text.split("\n")]
    if max(map(len, lines)) > _LONGEST_LINE:
        raise InputError(f"a line is longer than {_LONGEST_LINE:,} characters. Split its interval.")
    # The parser counts the header's lines, of which the third is empty.
    lines = [line for line in lines if line]
    text = "\n".join([*lines[:2], "", *lines[2:], ""])
    declared = sum(int(long or short) for long, short in _DECLARED_SIZE.findall(text))
    damaged = InputError(
        f"the TextGrid declares {declared} intervals but does not hold them. It may be cut short; "
        "save it again from Praat as a text file."
    )
    if not is_textgrid(text) or len(re.findall('text ?= ?"', text)) > 2 * text.count("intervals"):
        raise damaged
    try:
        grid = parseTextgridStr(text, includeEmptyIntervals=True)
    except (PraatioException, IndexError) as error:
        raise damaged from error
    found = [tier for tier in grid["tiers"] if tier["class"] == "IntervalTier"]
    if sum(len(tier["entries"]) for tier in found) != declared:
        raise damaged
    if not found:
        raise InputError("the TextGrid has no interval tier. Put the speech in one.")
    return _join_tiers([_Tier(tier["name"], None, _intervals(tier["entries"])) for tier in found])


def _intervals(entries: list[tuple[str, str, str]]) -> list[Piece]:
    return [
        Piece(label, float(start), float(end))
        for start, end, label in entries
        if label and label.lower() not in _SILENCE
    ]


def is_elan(text: str) -> bool:
    return text[:1000].lstrip().startswith("<") and "<ANNOTATION_DOCUMENT" in text[:10_000]


def read_elan(text: str) -> Transcript:
    root = parse_xml(text)
    if root.tag != "ANNOTATION_DOCUMENT":
        raise InputError(f"XML of <{root.tag:.40}> is not an ELAN file. Give an .eaf file.")
    slots = {
        slot.attrib["TIME_SLOT_ID"]: float(slot.attrib["TIME_VALUE"]) / 1000
        for slot in root.iterfind("TIME_ORDER/TIME_SLOT[@TIME_VALUE]")
    }
    spans = {
        note.get("ANNOTATION_ID", ""): [
            slots.get(note.get(f"TIME_SLOT_REF{n}", "")) for n in (1, 2)
        ]
        for note in root.iterfind("TIER/ANNOTATION/ALIGNABLE_ANNOTATION")
    }
    families: dict[str | None, list[_Tier]] = {}
    for element in root.iterfind("TIER"):
        families.setdefault(element.get("PARENT_REF"), []).append(_elan_tier(element, spans))
    return _join_tiers(
        [_with_text(top, families.pop(top.name, [])) for top in families.pop(None, [])]
    )


def _elan_tier(element: Any, spans: dict[str, list[float | None]]) -> _Tier:
    pieces = []
    for note in element.iterfind("ANNOTATION/*"):
        start, end = spans.get(note.get("ANNOTATION_REF", note.get("ANNOTATION_ID")), (None, None))
        if text := note.findtext("ANNOTATION_VALUE", "").strip():
            pieces.append(Piece(text, start, end))
    return _Tier(element.attrib["TIER_ID"], element.get("PARTICIPANT") or None, pieces)


def _with_text(top: _Tier, dependents: list[_Tier]) -> _Tier:
    """Some projects keep only ids on the timed tier, and the speech on one that depends on it."""
    for tier in (top, *dependents):
        if tier.is_japanese and (tier is top or not _OTHER_TIER.search(tier.name)):
            return tier._replace(participant=top.participant or tier.participant)
    return top


def _join_tiers(tiers: list[_Tier]) -> Transcript:
    chosen = _speech_tiers([tier for tier in tiers if tier.pieces])
    parts: list[Piece | TimedWords] = []
    for tier in chosen:
        word_tier = _WORD_TIER.fullmatch(tier.name[:200])
        name = (word_tier and word_tier[1]) or tier.name
        speaker = tier.participant or (name if len(chosen) > 1 else None)
        if word_tier:
            texts, starts, ends, *_ = zip(*tier.pieces, strict=True)
            parts += utterances(TimedWords(texts, starts, ends), speaker)
        else:
            parts += (piece._replace(speaker=speaker) for piece in tier.pieces)
    return join(in_time_order(parts))


def _speech_tiers(tiers: list[_Tier]) -> list[_Tier]:
    """The tiers that hold speech, each stretch of it once."""
    candidates = [tier for tier in tiers if not _OTHER_TIER.search(tier.name)] or tiers
    if any(tier.is_japanese for tier in candidates):
        candidates = [tier for tier in candidates if tier.participant or tier.is_japanese]
    candidates = [t for t in candidates if _WORD_TIER.fullmatch(t.name[:200])] or candidates
    chosen: list[_Tier] = []
    edges: set[tuple[str | None, float | None, float | None]] = set()
    for tier in candidates:
        # A tier with the same intervals as an earlier one comments on it.
        spans = {(tier.participant, piece.start, piece.end) for piece in tier.pieces}
        if 2 * len(spans & edges) <= len(spans):
            chosen.append(tier)
            edges |= spans
    return chosen
