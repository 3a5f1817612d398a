"""National Diet minutes: overlapping dumps of speeches, keyed by their address."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator

from corpus.archives import Archive, Files, listed, read_ids
from corpus.documents import Document
from corpus.sources.minutes import assign_splits, speech_sentences

ARCHIVE = Archive(
    "gijiroku-search",
    listed("frontend/public/data/speeches/{}.json", "diet_files"),
    "c25a84ed0777fc9d50b2dbb18cdb72e1bf2dc69887e5f5935eea10e3b55b76dd",
)
# Many dumps have lost the space after the head, which then ends at the speaker's title.
_HEAD = re.compile(
    r"○(?:[^\s（、。]{1,25}（[^）]*君）|[^\s、。]{1,25}\s|[^\s、。]{1,25}?"
    r"(?:委員長(?:代理)?|大臣政務官|委員|大臣|参考人|会長(?:代理)?|議長|君|副?長官|議員|公述人|"
    r"主査(?:代理)?|分科員|座長|総長|補佐人|参事|局長|長官代理者|当局者))"
)


def convert(files: Files) -> Iterator[Document]:
    speeches: dict[str, dict[int, str]] = defaultdict(dict)
    for content in files.values():
        dump = json.loads(content)
        for speech in dump.get("data") or dump["speeches"]:
            *_, meeting, number = speech["url"].split("/")
            # A record with no speaker head is the attendance list.
            if head := _HEAD.match(speech["text"]):
                speeches[meeting].setdefault(int(number), speech["text"][head.end() :])
    meetings = {
        meeting: [s for _, text in sorted(numbered.items()) for s in speech_sentences(text)]
        for meeting, numbered in sorted(speeches.items())
    }
    return assign_splits("diet", meetings, read_ids("diet_test"))
