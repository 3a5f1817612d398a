"""Small invented talks that several test files share."""

from spacy_sbd import split

SENTENCES = ["今日は会議がありました", "明日は休みです"]
TEXT = "".join(SENTENCES)


def texts(speech, **options):
    return [sentence.text for sentence in split(speech, **options)]


def timed(words, pauses=None, start=0.0):
    """Words of 0.3 s, with the given pause before some."""
    rows = []
    for word in words.split():
        start += (pauses or {}).get(word, 0)
        rows.append({"word": word, "start": round(start, 2), "end": round(start + 0.3, 2)})
        start += 0.3
    return rows


def vosk(words):
    return {"result": [{**word, "conf": 1.0} for word in timed(words)], "text": words}
