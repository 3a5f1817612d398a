"""The columns about a talk's recent past. Saved weights depend on these very values."""

import numpy as np
import pytest

from spacy_sbd.doc.batch import Batch
from spacy_sbd.doc.evidence import add_evidence
from spacy_sbd.models.svm.history import add_register, cue_columns, describe_context
from spacy_sbd.models.svm.trust import weigh_evidence


def words_of(nlp, text):
    batch = Batch([nlp.make_doc(text)])
    add_evidence(batch)
    return batch.words


@pytest.mark.parametrize(
    ("text", "register"),
    [("雨です", 9), ("雨が降る" * 20, 24), ("雨が降ります" * 20, 33), ("雨だよ" * 20, 26)],
)
def test_register_counts_history_politeness_and_chattiness(bundled, text, register):
    words = words_of(bundled, text + "雨")
    add_register(words)
    assert words.columns["register"][words.gaps[-1]] == register


@pytest.mark.parametrize(("every", "density"), [(4, 5), (15, 3), (100, 1)])
def test_density_follows_the_likely_ends(bundled, every, density):
    words = words_of(bundled, "雨と" * 200)
    describe_context(words, words.gaps, np.where(words.gaps % every, -0.5, 1))
    assert words.columns["density"][words.gaps[[5, -1]]].tolist() == [0, density]


@pytest.mark.parametrize(("agreeing", "trust"), [(True, 51), (False, 15)])
def test_format_1_columns_say_how_far_line_breaks_have_agreed(bundled, agreeing, trust):
    words = words_of(bundled, "雨が降る\n" * 30)
    lines = words.columns["cues"][words.gaps] > 0
    describe_context(words, words.gaps, np.where(lines == agreeing, 1, -0.5))
    assert cue_columns(words, words.gaps)["cue_line"][words.gaps[lines][-1]] == trust


def test_evidence_counts_as_far_as_it_has_agreed_with_the_words(bundled):
    words = words_of(bundled, "雨が降る\n" * 30)
    lines = words.columns["cues"][words.gaps] > 0
    agreeing, unrelated = (
        weigh_evidence(words, words.gaps, np.where(ends, 1, -0.7)).odds[:, 2]
        for ends in (lines, words.gaps % 7 == 0)
    )
    assert agreeing[lines][-1] > 1.5 > unrelated[lines][-1]
    assert agreeing[~lines][-1] < -1.5 < unrelated[~lines][-1]
    assert agreeing[0] == 0
