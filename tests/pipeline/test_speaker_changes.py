"""A talk's earlier changes of speaker decide whether a doubtful one stays where it is."""

import numpy as np
import pytest
from spacy.language import Language

import spacy_sbd
from spacy_sbd.japanese.roles import Role
from spacy_sbd.models.boundary_model import Context, GapScores
from spacy_sbd.models.svm.decoder import decode
from spacy_sbd.pipeline.detector import Detector

WELL_PLACED = ["今日は晴れです", "明日は雨です"] * 3
MISPLACED = ["今日は晴れです明日", "は雨です今日", "は晴れです明日", "は雨です今日", "は晴れです"]


class SureAfterPoliteWords:
    needs, context = (), Context(behind=1, ahead=0)

    def score(self, words):
        roles = words.columns["role"][words.gaps - 1]
        scored = np.isin(roles, [Role.POLITE, Role.TE])
        return GapScores(words.gaps[scored], 2.0 * (roles[scored, None] == Role.POLITE))

    def decode(self, words, scores, fixed, threshold):
        return decode(words, scores, fixed, 0.6)


class FixedOdds(Detector):
    factory, trained = "fixed_odds", SureAfterPoliteWords()


Language.factory("fixed_odds", func=lambda nlp, name: FixedOdds(name))


@pytest.mark.parametrize(
    ("earlier", "expected"),
    [
        (WELL_PLACED, ["傘を忘れて", "残念です", "駅で買います"]),
        (MISPLACED, ["傘を忘れて残念です", "駅で買います"]),
        (MISPLACED + WELL_PLACED * 16, ["傘を忘れて", "残念です", "駅で買います"]),
    ],
)
def test_a_doubtful_change_stays_where_the_talks_changes_have_been_right(earlier, expected):
    nlp = spacy_sbd.load()
    nlp.replace_pipe("sbd_svm", "fixed_odds")
    turns = [*earlier, "傘を忘れて", "残念です駅で買います"]
    speech = spacy_sbd.from_segments((text, n, n + 1, "AB"[n % 2]) for n, text in enumerate(turns))
    found = spacy_sbd.split(speech, nlp=nlp)[-len(expected) :]
    assert [sentence.text for sentence in found] == expected
    assert found[0].speaker != found[1].speaker == found[-1].speaker
