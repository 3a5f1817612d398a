"""Sentences from text that a machine punctuated: mend its evident faults, drop what is doubtful."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

from sudachipy import Dictionary, Morpheme, SplitMode, Tokenizer

from corpus.sentences import cut, tidy
from spacy_sbd.transcript.characters import spoken_only

# Stands where text is missing or its marks are unknown. A sentence that holds it is dropped.
HOLE = "\ufffc"

_CONTEXT = 12  # characters on each side of a stop
_LONGEST_SENTENCE = 300
_LONGEST_UNMARKED = 80
_SHORTEST_FORMULA = 20
_SHORTEST_STRETCH = 3  # sentences

_MARKS = str.maketrans("?!，", "？！、")
_STOP = re.compile("[。？！]")
_LOOP = re.compile(r"(\D{2,30}?)\1{5}")
_LAUGH = re.compile(r"あ?[はハ]{3,}っ?|う?[ふフ]{2,}っ?")
_HESITATION = re.compile(r"(?:あの|その|この|えっと|えーっ?と|えと|まあ|なんか|こう)ー?$")
_CONJUNCTION = re.compile("[、。？！](?:で|でも|だから|なので|じゃあ|あと|ただ|そして)$")
_SET_REPLY = re.compile(
    "(?:そう|どう|かも|どうも|なるほど|確かに|たしかに|本当に|ほんとに|ぜひ)。$"
)
_STARTS_AFRESH = ("感動詞", "接続詞", "代名詞", "副詞")
# These look like particles and auxiliaries to the tokenizer, but often open a sentence.
_OPENER = re.compile(
    r"で(?!す|し[たょ]|は[なあ])|です(?:から|が、|ので|よね)|だ(?:から|って|けど|と|ったら|よね)|"
    r"ね|な[のんるぜあにら]|じゃ(?!な)|は[いあぁーはっ]|へ[ーえぇ]|や|さ[あて]|わ[ーあぁ]|もう|よし|"
    r"て(?:いう|か)|と|って|ただ|たぶん|ま[あ、]|ん[ー、。]|し(?:かも|たら)|"
    r"[あえお]|う[んー]|いや|そう|だ[し、]|ですね[。、]"
)


def normalise(text: str) -> str:
    """Full-width marks, one at a time, and no spaces but those between Latin words."""
    text = tidy(text).translate(_MARKS)
    text = re.sub(r"(?<![!-~]),|,(?![!-~])", "、", text)
    text = re.sub(r"\.{2,}|…+", "、", text)
    text = re.sub(r"(?<![!-~])\.(?![!-~])", "。", text)
    return tidy(re.sub(r"、*([。？！])[、。？！]*|(、)、+", r"\1\2", text))


def join_marked(pieces: Iterable[str]) -> str:
    """Join pieces that should each end in a mark, leaving a hole after those that do not."""
    return "".join(
        piece if piece.endswith(tuple("、。？！」")) else piece + HOLE for piece in pieces
    )


def plausible_sentences(text: str, *, stops_at_pauses: bool = False) -> list[str]:
    """The sentences of `text` that lie in stretches whose stops can be believed.

    `stops_at_pauses` is for a recogniser that puts a stop wherever a voice halts. A stop in
    mid-phrase is then no afterthought, and the sentences on both sides of it go.
    """
    mended = _mend(normalise(text), HOLE if stops_at_pauses else "")
    sentences = [s for s in cut(mended) if not _LAUGH.fullmatch(spoken_only(s))]
    if stops_at_pauses:
        broken = {n for n, sentence in enumerate(sentences) if _ends_in_mid_phrase(sentence)}
        sentences = [HOLE if {n, n - 1} & broken else s for n, s in enumerate(sentences)]
    stretches = ([*group] for doubtful, group in groupby(sentences, _is_doubtful) if not doubtful)
    kept = (s for stretch in stretches if len(stretch) >= _SHORTEST_STRETCH for s in stretch)
    return [*_without_repeats(kept)]


def _without_repeats(sentences: Iterable[str]) -> Iterator[str]:
    """A recogniser that loops, and a chair who calls a vote, say one sentence over and over."""
    seen = set()
    for sentence, _ in groupby(sentences):
        if sentence not in seen or len(sentence) < _SHORTEST_FORMULA:
            yield sentence
        seen.add(sentence)


def _mend(text: str, misplaced: str) -> str:
    """Put `misplaced` for a stop in a word or before its particle, and 、 after a filler."""

    def mended(stop: re.Match[str]) -> str:
        before = text[max(stop.start() - _CONTEXT, 0) : stop.start()]
        after = text[stop.end() : stop.end() + _CONTEXT]
        if not spoken_only(before[-1:]) or not spoken_only(after[:1]):
            return stop[0]
        if _is_stranded(before, after):
            return misplaced
        return "、" if stop[0] == "。" and _is_opening(before) else stop[0]

    return _STOP.sub(mended, text)


@cache
def _tokenizer() -> Tokenizer:
    return Dictionary().create(SplitMode.C)


def _words(text: str) -> list[Morpheme]:
    return list(_tokenizer().tokenize(text))


def _last_word(text: str) -> Morpheme:
    return _words(text[-_CONTEXT:] + "。")[-2]


def _is_stranded(before: str, after: str) -> bool:
    """Whether `after` starts with the rest of a word, or with what cannot stand without one."""
    word = next(word for word in _words(before + after) if word.end() > len(before))
    if word.begin() < len(before):
        # Two sentences can happen to spell a word across their boundary.
        return not _can_end(_last_word(before)) and not _OPENER.match(after)
    kind, detail, *_ = word.part_of_speech()
    bound = kind in ("助詞", "助動詞") or detail == "助動詞語幹"
    # Read on its own too: the start of はやく or もちろん can pass for a particle.
    alone = _words(after)[0]
    return bound and len(alone.surface()) <= len(word.surface()) and not _OPENER.match(after)


def _can_end(word: Morpheme) -> bool:
    kind, detail, *_, form = word.part_of_speech()
    return kind == "感動詞" or detail == "終助詞" or form.startswith(("終止形", "意志推量形"))


def _is_opening(before: str) -> bool:
    """Whether `before` ends in a filler or a conjunction, which belongs to what follows."""
    if filler := _HESITATION.search(before):
        return any(word.begin() == filler.start() for word in _words(before))
    return bool(_CONJUNCTION.search(before))


def _ends_in_mid_phrase(sentence: str) -> bool:
    if not sentence.endswith("。") or len(sentence) < 2 or _SET_REPLY.search(sentence):
        return False
    kind, detail, *_, form = _last_word(sentence[:-1]).part_of_speech()
    unfinished = kind in ("動詞", "形容詞") and form.startswith(("連用形", "未然形"))
    return unfinished or kind in ("副詞", "連体詞", "接頭辞") or detail in ("格助詞", "係助詞")


def _is_doubtful(sentence: str) -> bool:
    return (
        HOLE in sentence
        or not _STOP.search(sentence[-2:])
        or len(sentence) > _LONGEST_SENTENCE
        or max(map(len, sentence.split("、"))) > _LONGEST_UNMARKED
        or bool(_LOOP.search(sentence))
        or _lacks_a_stop(sentence)
    )


def _lacks_a_stop(sentence: str) -> bool:
    """Whether a polite ending runs straight on into words that start afresh."""
    for ending in re.finditer(
        r"(?:ます|ました|でした|です|ません)(?:よね|よ|ね|か)?(?=\w)", sentence
    ):
        start = max(ending.start() - _CONTEXT, 0)
        words = _words(sentence[start : ending.end() + _CONTEXT])
        following = [word for word in words if word.begin() == ending.end() - start]
        afresh = following and following[0].part_of_speech()[0] in _STARTS_AFRESH
        # ですね is also a filler in mid-sentence.
        if (afresh or sentence.startswith("え、", ending.end())) and ending[0] != "ですね":
            return True
    return False
