"""The review page, in a real browser."""

import json
import os
import shutil
import wave

import pytest
from playwright.sync_api import expect, sync_playwright

import spacy_sbd
from spacy_sbd import read, read_all, render, split

# The browser otherwise calls its maker at every start.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def sentence(speaker, start, words, **fields):
    """Given sentences, so that no test hangs on the model. A word lasts half a second."""
    pieces = [
        {"text": word, "start": start + index / 2, "end": start + index / 2 + 0.5}
        for index, word in enumerate(words.split("|"))
    ]
    record = {"text": words.replace("|", ""), "speaker": speaker, "start_estimated": False}
    return {**record, "timing": "words", "pieces": pieces, **fields}


TALK = [
    sentence("A", 0, "𠮷田|です|駅|に|着き|ました", doubts=[[4, 0.4]]),
    sentence("A", 4, "これから|バス|で", score=0.55),
    sentence("A", 6, "向かい|ます"),
    sentence("B", 8, "お|待ち|して|います"),
]
TEXTS = [record["text"] for record in TALK]


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if path is None:
        stop = pytest.fail if os.environ.get("SBD_REQUIRE_BROWSER") else pytest.skip
        stop("the review page's tests need chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Opens the page for some records or speech. A test's pages share the browser's storage."""
    contexts, faults = {}, []

    def show(speech=TALK, *, locale="en-US", before="", **options):
        if speech and isinstance(speech[0], dict):
            (tmp_path / "talk.jsonl").write_text("\n".join(map(json.dumps, speech)), "utf-8")
            speech = read(tmp_path / "talk.jsonl")
        spacy_sbd.write(speech, tmp_path / "page.html", **options)
        if locale not in contexts:
            contexts[locale] = browser.new_context(locale=locale)
            contexts[locale].set_default_timeout(10_000)
        page = contexts[locale].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type != "error" or faults.append(message.text))
        page.on(
            "request", lambda r: r.url.startswith(("file:", "blob:", "data:")) or faults.append(r)
        )
        page.add_init_script(before)
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield show
    for context in contexts.values():
        context.close()
    assert not faults


@pytest.fixture
def saved(tmp_path):
    def save(page):
        with page.expect_download() as download:
            press(page, "Control+s")
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        return path

    return save


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def shown(page, selector=".text"):
    return page.locator(f"main {selector}").all_text_contents()


def facts(speech):
    return [(s.text, s.speaker, s.start, s.end) for s in split(speech)]


def test_correcting_with_the_keyboard_alone(show, saved):
    page = show()
    press(page, "n Enter n Enter s")
    page.keyboard.type("運転手")
    press(page, "Enter ArrowUp ArrowUp 2 End Shift+ArrowRight Shift+ArrowRight Enter")
    expect(page.locator("#doubts")).to_have_text("0")
    path = saved(page)
    assert path.name == "talk.corrected.jsonl"
    assert facts(read(path)) == [
        ("𠮷田です", "A", 0, 1),
        ("駅に着きました", "B", 1, 3),
        ("これからバスで向かいます", "運転手", 4, 7),
        ("お待", "B", 8, 8.75),
        ("ちしています", "B", 8.75, 10),
    ]
    assert read(path).starts.tolist() == read(path.with_name("talk.jsonl")).starts.tolist()
    assert "運転手" in render(read(path), "minutes")
    assert shown(show([read(path)])) == shown(page)


def test_correcting_with_the_mouse(show):
    page = show()
    page.locator("main .doubt:not(.cut)").click()
    page.locator("main .join").nth(2).click()
    page.get_by_text("バス", exact=True).click()
    word = page.get_by_text("ス", exact=True).bounding_box()
    page.mouse.click(word["x"], word["y"] + word["height"] / 2)
    assert shown(page) == ["𠮷田です", "駅に着きました", "これからバ", "スで向かいます", TEXTS[3]]
    page.locator("main .speaker").first.click()
    page.get_by_label("For all").check()
    page.get_by_label("type a name").fill("吉田")
    page.get_by_role("button", name="OK").click()
    assert shown(page, ".speaker") == ["吉田"] * 4 + ["B"]


def test_work_and_its_undoing_survive_a_reload(show):
    page = show()
    press(page, "n Enter End Backspace")
    corrected = shown(page)
    page.reload()
    assert shown(page) == corrected != TEXTS
    expect(page.locator("#unsaved")).to_be_visible()
    press(page, "Control+z Control+z Control+z")
    assert (shown(page), shown(page, ".speaker")) == (TEXTS, list("AAAB"))
    press(page, "Control+Shift+z Control+Shift+z")
    assert shown(page) == corrected


def test_only_the_same_talk_shares_work(show):
    first, again = show(), show()
    press(again, "n Enter")
    expect(first.locator("#sentences")).to_have_text("5")
    assert shown(show([*TALK[:3], sentence("B", 9, "お|待ち|して|います")])) == TEXTS
    assert len(shown(show([*TALK[:3], sentence("B", 8, "お|待ち|して|おります")]))) == 4


def test_a_failure_to_store_is_shown_and_saving_still_works(show, saved):
    page = show()
    expect(page.get_by_role("alert")).to_have_count(0)
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    press(page, "n Enter")
    expect(page.get_by_role("alert")).to_contain_text("cannot store")
    assert len(split(read(saved(page)))) == 5
    denied = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('no') }})"
    expect(show(before=denied).get_by_role("alert")).to_contain_text("cannot store")


def test_going_on_shows_only_the_places_not_yet_checked(show, saved):
    page = show()
    press(page, "n y 2")
    page = show([read(saved(page))])
    assert shown(page) == TEXTS
    expect(page.locator("main .doubt")).to_have_attribute("data-label", "55%")


def test_text_stays_text(show, saved):
    text, name = '</script><!--<img src=x>{{ 1 }}&amp;"と書きます', "</script><b>'"
    page = show([sentence(name, 0, text, source="</title><b>.json")])
    press(page, "s")
    assert (shown(page), shown(page, ".speaker")) == ([text], [name])
    assert page.locator("img, main b, dialog b").count() == 0
    press(page, "Escape")
    assert facts(read(saved(page))) == [(text, name, 0, 0.5)]


def test_an_untouched_page_saves_what_split_gives(show, saved, root):
    overlapping = [
        ("来週の予定ですが、", 0, 3, "A"),
        ("うん", 1, 1.5, "B"),
        ("まだ決まっていません。Thank you. See you soon.", 3, 9, "A"),
    ]
    talks = [
        read(root / "examples/meeting.json"),
        spacy_sbd.from_segments(overlapping),
        spacy_sbd.from_segments([("晴れです。雨です。",)]),
    ]
    found = read_all(saved(show(talks)))
    assert list(map(facts, found)) == list(map(facts, talks))


def test_added_marks_and_dropped_fillers_are_only_shown(show, saved):
    talk = [sentence("A", 0, "えーと|雨|です"), sentence("A", 2, "えー"), *TALK[1:3]]
    page = show(talk, punctuate=True, drop_fillers=True)
    assert "".join(shown(page, "s")) == "えーとえー"
    stops = page.locator("main .added[data-label='。']").count()
    press(page, "End Backspace")
    assert page.locator("main .added[data-label='。']").count() == stops - 1
    texts = [text for text, *_ in facts(read(saved(page)))]
    assert texts == ["えーと雨です", "えー", "これからバスで向かいます"]


def test_playing_from_a_sentence_or_gap(show, tmp_path):
    with wave.open(str(tmp_path / "talk.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000 * 60))
    page = show()
    page.on("filechooser", lambda _: None)  # early, since Playwright starts listening with a delay
    page.set_input_files("#media", tmp_path / "talk.jsonl")
    expect(page.get_by_role("alert")).to_contain_text("cannot play")
    with page.expect_file_chooser() as chooser:
        press(page, "o")
    chooser.value.set_files(tmp_path / "talk.wav")
    player = page.locator("video")
    expect(player).to_be_visible()
    player.evaluate("player => { player.playbackRate = 0 }")
    press(page, "n Space")
    assert player.evaluate("player => [player.currentTime, player.paused]") == [1, False]
    press(page, "Space")
    expect(player).to_have_js_property("paused", True)
    page.locator("main .time").last.click()
    expect(player).to_have_js_property("currentTime", 8)
    expect(page.locator(".playing .text")).to_have_text(TEXTS[3])


RECORD_A_CANVAS = """async () => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 64, height: 48 });
  const painting = setInterval(() => canvas.getContext("2d").fillRect(0, 0, 9, 9), 20);
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType: "video/webm" });
  const parts = [];
  await new Promise((done) => {
    recorder.ondataavailable = ({ data }) => parts.push(data) > 5 && done();
    recorder.start(100);
  });
  clearInterval(painting);
  return [...new Uint8Array(await new Blob(parts).arrayBuffer())];
}"""


def test_a_video_shows_its_picture_and_plays(show, tmp_path):
    page = show()
    (tmp_path / "talk.webm").write_bytes(bytes(page.evaluate(RECORD_A_CANVAS)))
    page.set_input_files("#media", tmp_path / "talk.webm")
    player = page.locator("video")
    expect(player).to_have_js_property("videoWidth", 64)
    expect(player).not_to_have_class("audio")
    page.locator("main .time").first.click()
    page.wait_for_function("() => document.querySelector('video').currentTime > 0")


def test_labels_follow_the_browsers_language(show):
    expect(show().get_by_role("button", name="Save JSONL")).to_be_visible()
    page = show(locale="ja-JP")
    expect(page.get_by_role("button", name="JSONL を保存")).to_be_visible()
    expect(page.locator("main .join").first).to_have_attribute("title", "次の文とつなぐ")
    expect(page.locator("main .pause").first).to_have_attribute("data-label", "1.0s")


def test_a_long_talk_is_drawn_in_detail_only_near_the_screen(show):
    page = show([sentence("A", 2 * number, f"{number}|番|です") for number in range(600)])
    press(page, "End" + " ArrowUp" * 39 + " Backspace")
    expect(page.locator(".current .text")).to_have_text("559番です560番です")
    expect(page.locator(".current")).to_be_in_viewport()
    assert len(shown(page)) == 599 > 3 * len(shown(page, ".time"))


def test_an_empty_talk_opens(show):
    expect(show("").locator("#sentences")).to_have_text("0")
