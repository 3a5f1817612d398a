"""Writes one talk in every layout that has a reader. A turn is (speaker, start, end, words)."""

import json


def clock(seconds, mark=".", digits=3):
    whole, rest = divmod(round(seconds * 1000), 1000)
    fraction = f"{mark}{rest:03}"[: digits + 1] if digits else ""
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{fraction}"


def each_turn(template, head=""):
    def write(turns):
        return head + "".join(
            template.format(
                n=number,
                who=who,
                text="".join(word for word, _, _ in words),
                start=start,
                end=end,
                start_ms=round(start * 1000),
                end_ms=round(end * 1000),
                a=clock(start),
                b=clock(end),
                srt=f"{clock(start, ',')} --> {clock(end, ',')}",
                whole=clock(start, digits=0),
                short=f"{int(start) // 60}:{int(start) % 60:02}",
                frames=f"{clock(start, digits=0)}:00 - {clock(end, digits=0)}:{end % 1 * 30:02.0f}",
            )
            for number, (who, start, end, words) in enumerate(turns, 1)
        )

    return write


TEXT = {
    "plain.txt": each_turn("{who}：{text}\n"),
    "brackets.txt": each_turn("【{who}】{text}\n"),
    "untimed minutes.txt": each_turn("{who}\n{text}\n\n"),
    "colon.srt": each_turn("{n}\n{srt}\n{who}: {text}\n\n"),
    "brackets.srt": each_turn("{n}\n{srt}\n（{who}）{text}\n\n"),
    "square.srt": each_turn("{n}\n{srt}\n[{who}] {text}\n\n"),
    "zoom.vtt": each_turn("{n}\n{a} --> {b}\n{who}: {text}\n\n", "WEBVTT\n\n"),
    "teams.vtt": each_turn("id/{n}-0\n{a} --> {b}\n<v {who}>{text}</v>\n\n", "WEBVTT\n\n"),
    "teams.txt": each_turn("{who}   {short}\n{text}\n\n"),
    "old teams.txt": each_turn("{a} --> {b}\n{who}\n{text}\n"),
    "zoom.txt": each_turn("[{who}] {whole}\n{text}\n\n"),
    "meet.txt": each_turn("{whole}\n\n{who}: {text}\n\n"),
    "notta.txt": each_turn("{who} {whole} {text}\n"),
    "time first.txt": each_turn("{whole} {who}\n{text}\n\n"),
    "premiere.txt": each_turn("{frames}\n{who}\n{text}\n\n"),
    "notes.txt": each_turn("[{short}] {who}：{text}\n"),
    "markdown.txt": each_turn("**{short} {who}：** {text}\n\n"),
    "minutes.txt": each_turn("{who} [{whole}]\n{text}\n\n"),
    "name first.txt": each_turn("{who}: [{short}] {text}\n"),
    "seconds.txt": each_turn("[{start:.1f} - {end:.1f}] {who}: {text}\n"),
    "panel.txt": each_turn("{short}\n{text}\n"),
    "console.log": each_turn("[{a} --> {b}]  {text}\n"),
    "print.txt": each_turn("[{start:.2f}s -> {end:.2f}s] {text}\n"),
    "talk.sbv": each_turn("{a},{b}\n{text}\n\n"),
    "talk.lrc": each_turn("[{short}.00]{text}\n", "[by:test]\n"),
    "ms.tsv": each_turn("{start_ms}\t{end_ms}\t{who}\t{text}\n", "start\tend\tspeaker\ttext\n"),
    "bare.tsv": each_turn("{start}\t{end}\t{text}\n"),
    "sheet.csv": each_turn('"{who}",{a},{b},{text}\n', "話者,開始時間,終了時間,発言\n"),
}


def segments(turns, make):
    return [make("".join(w for w, _, _ in words), a, b, who, words) for who, a, b, words in turns]


def words(turns, make):
    return [make(*word, who) for who, _, _, said in turns for word in said]


def ms(seconds):
    return round(seconds * 1000)


def whole_text(turns):
    return "".join(words(turns, lambda text, *_: text))


def word(text, start, end, who=None):
    return {"word": text, "start": start, "end": end, "speaker": who}


JSON = {
    "segments": lambda t: segments(
        t, lambda x, a, b, who, _: {"text": x, "start": ms(a), "end": ms(b), "speaker": who}
    ),
    "words": lambda t: words(t, word),
    "whisperx": lambda t: {
        "segments": segments(
            t, lambda x, a, b, who, ws: {"text": x, "words": [word(*w, who) for w in ws]}
        ),
        "word_segments": [],
    },
    "whisper-cpp": lambda t: {
        "transcription": segments(
            t,
            lambda x, a, b, who, _: {
                "text": x,
                "offsets": {"from": ms(a), "to": ms(b)},
                "speaker": who,
            },
        )
    },
    "openai-stream": lambda t: [
        *segments(
            t,
            lambda x, a, b, who, _: {
                "type": "transcript.text.segment",
                "text": x,
                "start": a,
                "end": b,
                "speaker": who,
            },
        ),
        {"type": "transcript.text.done", "text": whole_text(t)},
    ],
    "kotoba": lambda t: {
        "chunks": sorted(
            segments(
                t, lambda x, a, b, who, _: {"text": x, "timestamp": [a, b], "speaker_id": who}
            ),
            key=lambda chunk: chunk["speaker_id"],
        )
    },
    "assemblyai": lambda t: {
        "audio_url": "",
        "text": whole_text(t),
        "words": words(
            t, lambda x, a, b, who: {"text": x, "start": ms(a), "end": ms(b), "speaker": who}
        ),
    },
    "elevenlabs": lambda t: {
        "text": whole_text(t),
        "words": [
            {"text": "(拍手)", "start": 0, "end": 0.5, "type": "audio_event"},
            *words(
                t,
                lambda x, a, b, who: {
                    "text": x,
                    "start": a,
                    "end": b,
                    "type": "word",
                    "speaker_id": who,
                },
            ),
        ],
    },
    "speechmatics": lambda t: {
        "results": words(
            t,
            lambda x, a, b, who: {
                "start_time": a,
                "end_time": b,
                "alternatives": [{"content": x, "speaker": who}],
            },
        )
    },
    "soniox": lambda t: {
        "tokens": [
            *words(
                t,
                lambda x, a, b, who: {
                    "text": x,
                    "start_ms": ms(a),
                    "end_ms": ms(b),
                    "speaker": who,
                },
            ),
            {"text": "<end>"},
            {"text": "まだ", "is_final": False},
        ]
    },
    "sherpa-onnx": lambda t: {
        "text": whole_text(t),
        "tokens": words(t, lambda x, *_: x),
        "timestamps": words(t, lambda x, a, *_: a),
    },
    "funasr": lambda t: {
        "key": "a",
        "text": whole_text(t),
        "sentence_info": segments(
            t,
            lambda x, a, b, who, _: {
                "text": f"<|ja|>{x}",
                "start": ms(a),
                "end": ms(b),
                "spk": who,
            },
        ),
    },
    "nemo": lambda t: segments(
        t,
        lambda x, a, b, *_: {
            "audio_filepath": "a",
            "text": "",
            "pred_text": x,
            "offset": a,
            "duration": b - a,
        },
    ),
    "youtube": lambda t: segments(
        t, lambda x, a, b, *_: {"text": x, "start": a, "duration": b - a}
    ),
    "json3": lambda t: {
        "events": segments(
            t,
            lambda x, a, b, *_: {
                "tStartMs": ms(a),
                "dDurationMs": ms(b - a),
                "segs": [{"utf8": x}],
            },
        )
    },
    "watson": lambda t: {
        "results": segments(
            t, lambda x, a, b, who, ws: {"alternatives": [{"transcript": x, "timestamps": ws}]}
        ),
        "speaker_labels": words(t, lambda x, a, b, who: {"from": a, "to": b, "speaker": who}),
    },
    "premiere": lambda t: {
        "segments": segments(
            t,
            lambda x, a, b, who, ws: {
                "speaker": who[::-1],
                "words": [
                    {"text": w, "start": s, "duration": e - s, "eos": False} for w, s, e in ws
                ],
            },
        ),
        "speakers": [{"id": who[::-1], "name": who} for who, *_ in t],
    },
    "google": lambda t: {
        "results": {
            "gs://a": {
                "inlineResult": {
                    "transcript": {
                        "results": segments(
                            t,
                            lambda x, a, b, who, ws: {
                                "alternatives": [
                                    {
                                        "transcript": x,
                                        "words": [
                                            {
                                                "word": w,
                                                "startOffset": f"{s}s",
                                                "endOffset": f"{e}s",
                                                "speakerLabel": who,
                                            }
                                            for w, s, e in ws
                                        ],
                                    }
                                ]
                            },
                        )
                    }
                }
            }
        }
    },
    "aws": lambda t: {
        "results": {
            "items": words(
                t,
                lambda x, a, b, who: {
                    "start_time": str(a),
                    "end_time": str(b),
                    "speaker_label": who,
                    "alternatives": [{"content": x}],
                },
            )
        }
    },
    "azure": lambda t: {
        "phrases": segments(
            t,
            lambda x, a, b, who, _: {
                "text": x,
                "offsetMilliseconds": ms(a),
                "durationMilliseconds": ms(b - a),
                "speaker": who,
            },
        )
    },
    "deepgram": lambda t: {
        "results": {"channels": [{"alternatives": [{"words": words(t, word)}]}]}
    },
    "amivoice": lambda t: {
        "results": [
            {
                "tokens": words(
                    t,
                    lambda x, a, b, who: {
                        "written": x,
                        "starttime": ms(a),
                        "endtime": ms(b),
                        "label": who,
                    },
                )
            }
        ]
    },
    "vosk": lambda t: segments(
        t, lambda x, a, b, who, ws: {"text": x, "result": [word(*w) for w in ws]}
    ),
    "reazonspeech": lambda t: segments(
        t, lambda x, a, b, *_: {"text": x, "start_seconds": a, "end_seconds": b}
    ),
    "document": lambda t: {"title": "題", "transcript": TEXT["notes.txt"](t)},
}


def textgrid(turns):
    names = sorted({who for who, *_ in turns})
    text = (
        f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n9999\n<exists>\n{len(names)}\n'
    )
    for name in names:
        own = [turn for turn in turns if turn[0] == name]
        text += f'"IntervalTier"\n"{name}"\n0\n9999\n{len(own)}\n'
        text += each_turn('{start}\n{end}\n"{text}"\n')(own)
    return text


def elan(turns):
    slot = '<TIME_SLOT TIME_SLOT_ID="{0}" TIME_VALUE="{0}"/>'
    note = (
        '<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{start_ms}" TIME_SLOT_REF1="{start_ms}" '
        'TIME_SLOT_REF2="{end_ms}"><ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>'
        "</ALIGNABLE_ANNOTATION></ANNOTATION>"
    )
    slots = each_turn(slot.format("{start_ms}") + slot.format("{end_ms}"))(turns)
    tiers = "".join(
        f'<TIER TIER_ID="{name}">{each_turn(note)([t for t in turns if t[0] == name])}</TIER>'
        for name in sorted({who for who, *_ in turns})
    )
    return f"<ANNOTATION_DOCUMENT><TIME_ORDER>{slots}</TIME_ORDER>{tiers}</ANNOTATION_DOCUMENT>"


def _dumped(make):
    def write(turns):
        value = make(turns)
        records = value if isinstance(value, list) else [value]
        return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)

    return write


LAYOUTS = {
    **TEXT,
    **{f"{name}.json": _dumped(make) for name, make in JSON.items()},
    "talk.TextGrid": textgrid,
    "talk.eaf": elan,
    "talk.ctm": lambda t: "".join(words(t, lambda x, a, b, _: f"r 1 {a:.2f} {b - a:.2f} {x}\n")),
}

NAMES = [
    "森川 直子",
    "もりかわ なおこ",
    "直子のiPad",
    "広報部",
    "Naoko M. Lee",
    "3班 森",
    "森@札幌",
]
WORDS = "来月 の 発表 は 私 が やり ます けど 会場 まで 電車 で 行き たい です ね".split()


def random_talk(dice, turns=12):
    """Turns that start on whole seconds, as some layouts need, and words of a quarter second."""
    names, time, talk = dice.sample(NAMES, 3), dice.randrange(1, 4000), []
    for number in range(turns):
        first = dice.randrange(len(WORDS) - 6)
        said = WORDS[first : first + dice.choice([4, 6])]
        timed = [(text, time + at / 4, time + (at + 1) / 4) for at, text in enumerate(said)]
        talk.append((names[number % 3], time, timed[-1][2], timed))
        time += dice.randrange(2, 9)
    return talk
