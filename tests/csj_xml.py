"""Writes invented talks in the shape of the CSJ's XML."""

import re
from xml.etree.ElementTree import Element, SubElement, tostring

# A space separates words, `*` opens a clause unit, and a label follows its word.
_WORD = re.compile(r"(\*?)([^\[/<]*)(.*)")


def talk_xml(name, ipus, *, id_on_every_word=False, phones=False):
    """`ipus` holds a start, an end, the words and, optionally, the channel."""
    talk, unit = Element("Talk", TalkID=name), 0
    SubElement(talk, "TalkComment")
    for number, (start, end, words, *channel) in enumerate(ipus, 1):
        times = {"IPUStartTime": f"{start:09.3f}", "IPUEndTime": f"{end:09.3f}"}
        ipu = SubElement(talk, "IPU", times, IPUID=f"{number:04}", Channel="".join(channel) or "L")
        if not words:
            SubElement(ipu, "Noise")
        for opens, text, label in (_WORD.match(word).groups() for word in words.split()):
            unit += bool(opens)
            word = SubElement(SubElement(ipu, "LUW"), "SUW", PlainOrthographicTranscription=text)
            word.set("OrthographicTranscription", f"(F {text})" if text == "えー" else text)
            if opens or id_on_every_word:
                word.set("ClauseUnitID", str(unit))
            if label:
                word.set("ClauseBoundaryLabel", label)
            if phones:
                SubElement(SubElement(word, "TransSUW"), "Phone", PhoneStartTime=str(start))
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(talk, "unicode")
