"""Praat TextGrid and ELAN files, whose tiers hold speech among much else."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..errors import InputError, warn
from ..transcript.assembly import Draft, Piece, TimedWords, in_time_order, utterances
from ..transcript.characters import has_japanese
from .parsing import parse_xml

_WORD_TIER = re.compile(r"(?i)(?:(.+?) ?[-_ ] ?)?(?:words?|単語|形態素)")
_OTHER_TIER = re.compile(
    r"(?i)(?<![a-z])(?:phones?|phonemes?|segments?|moras?|syllables?|tones?|pos|gloss|kana|reading"
    r"|notes?|comments?|markers?|topics?|gestures?|translations?|ft|misc|raters?)(?![a-z])"
    r"|音素|モーラ|音節|品詞|読み|備考|注釈|コメント|メモ|話題|ジェスチャー?|視線|動作"
    r"|評[価定]|記述|(?<!通)訳$"
)
_SILENCE = {"sil", "silb", "sile", "sp", "spn", "pau", "#", "<sil>", "<p:>", "<eps>", "<unk>"}
_DECLARED_SIZE = re.compile(
    r'intervals: ?size ?= ?(\d+)|^"IntervalTier"\n(?:.*\n){3}(\d+)$', re.MULTILINE
)
_LONGEST_LINE = 20_000
_KANJI = re.compile("[一-龥]")
_ALIKE = 70  # percent of characters


class _Tier(NamedTuple):
    name: str
    participant: str | None
    pieces: list[Piece]
    parent: str | None = None

    @property
    def is_japanese(self) -> bool:
        return has_japanese("".join(piece.text for piece in self.pieces))


def is_textgrid(text: str) -> bool:
    return "ooTextFile" in text[:200]


def read_textgrid(text: str, tiers: Sequence[str] | None = None) -> list[Draft]:
    """`tiers` names those that hold speech. By default their names and content decide."""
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
    points = [tier["name"] for tier in grid["tiers"] if tier not in found and tier["entries"]]
    return _merge([_Tier(t["name"], None, _intervals(t["entries"])) for t in found], tiers, points)


def _intervals(entries: list[tuple[str, str, str]]) -> list[Piece]:
    return [
        Piece(label, float(start), float(end))
        for start, end, label in entries
        if label and label.lower() not in _SILENCE
    ]


def is_elan(text: str) -> bool:
    return text[:1000].lstrip().startswith("<") and "<ANNOTATION_DOCUMENT" in text[:10_000]


def read_elan(text: str, tiers: Sequence[str] | None = None) -> list[Draft]:
    """`tiers` is as for `read_textgrid`."""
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
    return _merge([_elan_tier(element, spans) for element in root.iterfind("TIER")], tiers)


def _elan_tier(element: Any, spans: dict[str, list[float | None]]) -> _Tier:
    pieces = []
    for note in element.iterfind("ANNOTATION/*"):
        start, end = spans.get(note.get("ANNOTATION_REF", note.get("ANNOTATION_ID")), (None, None))
        spans[note.get("ANNOTATION_ID")] = [start, end]  # for a tier that depends on this one
        if text := note.findtext("ANNOTATION_VALUE", "").strip():
            pieces.append(Piece(text, start, end))
    participant = element.get("PARTICIPANT") or None
    return _Tier(element.attrib["TIER_ID"], participant, pieces, element.get("PARENT_REF"))


def _with_text(top: _Tier, tiers: list[_Tier]) -> _Tier:
    """Some projects keep only ids on the timed tier, and the speech on one that depends on it."""
    for tier in (top, *(tier for tier in tiers if tier.parent == top.name)):
        if tier.is_japanese and (tier is top or not _OTHER_TIER.search(tier.name)):
            return tier._replace(participant=top.participant or tier.participant)
    return top


def _merge(
    tiers: list[_Tier], wanted: Sequence[str] | None, points: Sequence[str] = ()
) -> list[Draft]:
    names = [tier.name for tier in tiers]
    if missing := [name for name in wanted or () if name not in names]:
        raise InputError(f"has no tier {missing[0]!r}. Choose from {', '.join(names):.500}.")
    chosen = [tier for tier in tiers if tier.pieces and tier.name in (wanted or ())]
    if not wanted:
        tops = [_with_text(tier, tiers) for tier in tiers if tier.parent is None]
        chosen = _speech_tiers([tier for tier in tops if tier.pieces])
        read = {tier.name for tier in chosen}
        if left := [*(t.name for t in tiers if t.pieces and t.name not in read), *points]:
            warn(f"tiers left out as no speech: {', '.join(left)}. Choose others with --tiers.")
    parts: list[Piece | TimedWords] = []
    for tier in chosen:
        word_tier = _WORD_TIER.fullmatch(tier.name[:200])
        name = (word_tier and word_tier[1]) or tier.name
        speaker = tier.participant or (name if len(chosen) > 1 else None)
        if word_tier:
            parts += utterances(TimedWords.of(tier.pieces), speaker)
        else:
            parts += (piece._replace(speaker=speaker) for piece in tier.pieces)
    return [Draft(in_time_order(parts))]


def _speech_tiers(tiers: list[_Tier]) -> list[_Tier]:
    """The tiers that hold speech, each stretch of it once."""
    candidates = [tier for tier in tiers if not _OTHER_TIER.search(tier.name)] or tiers
    if any(tier.is_japanese for tier in candidates):
        candidates = [tier for tier in candidates if tier.participant or tier.is_japanese]
    candidates = [t for t in candidates if _WORD_TIER.fullmatch(t.name[:200])] or candidates
    chosen: list[_Tier] = []
    for tier in candidates:
        if not any(_describes(tier, earlier) for earlier in chosen):
            chosen.append(tier)
    return chosen


def _describes(tier: _Tier, earlier: _Tier) -> bool:
    """Whether a tier spells out or labels an earlier one. Two speakers may share intervals too."""
    from rapidfuzz.fuzz import ratio

    said = {piece[1:3]: piece.text for piece in earlier.pieces}
    pairs = [(piece.text, said[piece[1:3]]) for piece in tier.pieces if piece[1:3] in said]
    if tier.participant != earlier.participant or 2 * len(pairs) <= len(tier.pieces):
        return False
    texts = [text for text, _ in pairs]
    alike = sum(ratio(*pair) for pair in pairs) / len(pairs)
    in_kana = all(len(own) >= len(other) and not _KANJI.search(own) for own, other in pairs)
    is_copy = alike > _ALIKE or (in_kana and (alike > _ALIKE / 2 or len(pairs) > 3))
    return bool(tier.participant) or is_copy or 4 * len(set(texts)) <= len(texts)
