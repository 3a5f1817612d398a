import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import spacy_sbd
from spacy_sbd.cli.main import main

TEXT, LINES = "今日は会議がありました明日は休みです", "今日は会議がありました\n明日は休みです\n"
SRT = f"1\n00:00:01,000 --> 00:00:05,000\n{TEXT}\n"
CTM = "a 1 0.0 0.5 晴れ\na 1 0.5 0.5 です\nb/c 1 0.0 0.5 雨\nb/c 1 0.5 0.5 です\n"
COMMAND = [sys.executable, "-m", "spacy_sbd", "split"]
EXAMPLE = Path(__file__).parents[2] / "examples" / "meeting.json"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder that has a.txt and b.srt."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    save({"a.txt": TEXT, "b.srt": SRT})

    def run(arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["spacy-sbd", *arguments.split()])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


def save(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")


def listing(folder):
    return sorted(p.relative_to(folder).as_posix() for p in Path(folder).rglob("*") if p.is_file())


def test_files_and_standard_input(run):
    assert run("split a.txt b.srt") == (0, LINES * 2, "")
    assert run("split -", TEXT.encode("cp932")) == (0, LINES, "")
    assert run("split") == (0, "", "")
    assert run("--version") == (0, f"spacy-sbd {spacy_sbd.__version__}\n", "")


def test_options_reach_the_splitter(run):
    assert run("split a.txt --threshold 1")[1] == TEXT + "\n"
    assert run("split --punctuate --drop-fillers", "えー始めます".encode())[1] == "始めます。\n"
    assert "-->" in run("split b.srt --from text")[1]
    assert "今日は会議が\n\n" in run("split b.srt --to srt --max-chars 6 --max-lines 1")[1]
    nlp = spacy_sbd.load()
    nlp.replace_pipe("sbd_svm", "sbd_svm", config={"threshold": 1.0})
    nlp.to_disk("model")
    assert run("split a.txt --model model")[:2] == (0, TEXT + "\n")


def test_the_output_names_the_format(run):
    assert run("split b.srt -o new/b.vtt") == (0, "", "")
    assert Path("new/b.vtt").read_text("utf-8").startswith("WEBVTT")
    assert run("split a.txt b.srt -o all.jsonl")[0] == 0
    rows = map(json.loads, Path("all.jsonl").read_text("utf-8").splitlines())
    assert [row["source"] for row in rows] == ["a.txt", "a.txt", "b.srt", "b.srt"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_folder_with_a_bad_file_and_colliding_names(run, jobs):
    save(
        {
            "in/x.txt": TEXT,
            "in/x.srt": SRT,
            "in/day/y.TXT": TEXT,
            "in/bad.json": "{",
            "in/z.wav": "",
        }
    )
    for _ in range(2):
        code, _, errors = run(f"split in -o in/out --jobs {jobs}")
        assert (code, errors.count("\n"), "bad.json" in errors) == (1, 1, True)
        assert listing("in/out") == ["day/y.txt", "x.srt.txt", "x.txt.txt"]
    assert Path("in/out/x.srt.txt").read_text("utf-8") == LINES


def test_files_of_one_name_keep_their_folders(run):
    save({"p/x.srt": SRT, "q/x.srt": SRT})
    assert run("split p/x.srt q/x.srt b.srt -o out --to vtt")[0] == 0
    assert listing("out") == ["b.vtt", "p/x.srt.vtt", "q/x.srt.vtt"]


def test_several_recordings(run):
    save({"two.ctm": CTM})
    rows = map(json.loads, run("split two.ctm --to jsonl")[1].splitlines())
    assert [row["recording"] for row in rows] == ["a", "b/c"]
    assert "2 recordings" in run("split two.ctm --to srt")[2]
    assert run("split two.ctm --to srt -o out/")[0] == 0
    assert listing("out") == ["two.a.srt", "two.b_c.srt"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.txt -o out.txt", "missing.txt"),
        ("a.txt -o ./a.txt", "is an input"),
        ("a.txt -o .", "is an input"),
        ("a.txt -o out.srt", "a.txt: has no times"),
        ("a.txt -o out.doc", "extension"),
        ("b.srt -o a.txt/out.txt", "cannot be written"),
        ("a.txt --to pdf", "Unknown output format"),
        ("a.txt b.srt --from mp3", "Unknown format"),
        ("a.txt b.srt --to html", "-o FOLDER"),
        ("a.txt b.srt --model nowhere", "not a trained pipeline"),
        ("a.txt --threshold 2", "from 0 to 1"),
        ("b.srt --max-chars 0", "max_chars"),
        ("a.txt --stream", "standard input"),
        ("--stream --to srt", "text or jsonl"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(run, arguments, cause):
    code, output, errors = run(f"split {arguments}")
    assert (code, output, errors.count("\n")) == (1, "", 1)
    assert cause in errors
    assert listing(".") == ["a.txt", "b.srt"]
    assert Path("a.txt").read_text("utf-8") == TEXT


def test_a_stream_takes_only_utf8_text(run):
    assert run("split --stream", TEXT.encode("utf-8-sig")) == (0, LINES, "")
    assert "not UTF-8" in run("split --stream", TEXT.encode("cp932"))[2]
    assert "JSON array" in run("split --stream", SRT.encode())[2]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_stream_prints_before_its_input_ends_and_flushes_on_a_signal(ending):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "--stream"], **pipes) as process:
        process.stdin.write(("晴れです。" + "机と椅子と" * 6).encode())
        process.stdin.flush()
        assert process.stdout.readline().decode() == "晴れです。\n"
        process.send_signal(ending)
        assert process.stdout.read().decode() == "机と椅子と" * 6 + "\n"
        assert (process.wait(), process.stderr.read()) == (128 + ending, b"")


def test_a_closed_pipe_is_quiet():
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, EXAMPLE], **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_output_is_utf8_whatever_the_locale():
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    output = subprocess.check_output([*COMMAND, EXAMPLE], env=environment)
    assert "会場の予約は先週終わりました\n" in output.decode()


def test_joined_minutes_have_headings_and_new_names(run):
    save(
        {"c.txt": "A：晴れです。\nB：雨です。\nA：曇りです。", "d.txt": "A：雪です。\nB：霧です。"}
    )
    status, out, _ = run("split c.txt d.txt --to minutes --speakers A=森，B＝林")
    assert status == 0
    assert out.startswith("# c.txt\n\n森\n晴れです。\n\n林\n")
    assert "\n\n# d.txt\n\n森\n雪です。" in out
    assert "write it like A=" in run("split c.txt --speakers 森")[2]


def test_broadcast_style_reports_fast_cues_on_standard_error():
    command = [*COMMAND, EXAMPLE, "--to", "srt", "--style", "broadcast", "--max-speed", "5.5"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    head, *cues = done.stderr.splitlines()
    assert head.startswith(f"spacy-sbd: {EXAMPLE}: {len(cues)} of ")
    assert cues
    assert all(cue.split()[1].replace(".", ",") in done.stdout for cue in cues)


def test_reading_options_and_warnings(run):
    Path("c.csv").write_bytes("start,end,text\n100,200,こんにちは\n".encode("euc_jp"))
    code, out, _ = run("split c.csv --encoding euc_jp --time-unit cs --to jsonl")
    assert (code, json.loads(out)["end"]) == (0, 2)
    with pytest.warns(spacy_sbd.InputWarning, match="^c.csv: .*--time-unit"):
        run("split c.csv")


def test_a_folder_is_not_fed_its_own_output(run):
    save({"in/a.sbv": f"0:00:01.000,0:00:05.000\n{TEXT}\n", "in/b.lrc": f"[00:01.00]{TEXT}\n"})
    for _ in range(2):
        assert run("split in -o in/ --to srt")[0] == 0
        assert listing("in") == ["a.sbv", "a.srt", "b.lrc", "b.srt"]
    save({"in/a.srt": SRT})  # now it may be the user's own
    assert "is an input" in run("split in -o in/ --to srt")[2]
    assert Path("in/a.srt").read_text("utf-8") == SRT


def test_a_joined_output_in_the_folder_is_not_read_either(run):
    save({"in/a.lrc": f"[00:01.00]{TEXT}\n"})
    assert [run("split in -o in/all.txt")[0] for _ in range(2)] == [0, 0]
    assert Path("in/all.txt").read_text("utf-8").replace("\n", "") == TEXT
    save({"in/all.txt": "自分のメモです"})
    assert "is an input" in run("split in -o in/all.txt")[2]


def test_standard_output_may_be_named_while_it_goes_to_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    script = '{ echo head; "$@" -o /dev/stdout; echo tail; } > log'
    subprocess.run(["sh", "-c", script, "sh", *COMMAND, EXAMPLE], check=True)
    head, *sentences, tail = Path("log").read_text("utf-8").splitlines()
    assert (head, "会場の予約は先週終わりました" in sentences, tail) == ("head", True, "tail")


@pytest.mark.parametrize(
    "lines",
    [
        "定例会\n[00:01] 林: 晴れです。\n[00:04] 星野: 雨です。",
        '{"word": "晴れです。", "start": 1000, "end": 2000, "speaker": "林"}\n'
        '{"word": "雨です。", "start": 4000, "end": 5000, "speaker": "星野"}\n',
    ],
)
@pytest.mark.filterwarnings("ignore::spacy_sbd.InputWarning")
def test_a_stream_takes_timed_lines(run, lines):
    found = map(json.loads, run("split --stream --to jsonl", lines.encode())[1].splitlines())
    said = [(s["text"], s["start"], s["speaker"]) for s in found]
    assert said == [("晴れです。", 1, "林"), ("雨です。", 4, "星野")]


@pytest.mark.parametrize(
    "line",
    [
        '{{"text": "{}", "start": {}, "end": {}}}\n',
        '{{"word": "{}", "start": {}, "end": {}}}\n',
        "[00:{1:02}.000 --> 00:{2:02}.000] {0}\n",
    ],
)
def test_a_streamed_line_with_no_speech_reports_silence(run, line):
    def printed(until):
        rows = [("今日は会議が", 1, 2), ("", 2, until), ("ありました", 3, 4)]
        return run("split --stream", "".join(line.format(*row) for row in rows).encode())[1]

    assert printed(3) == "今日は会議がありました\n"
    assert printed(12) == "今日は会議が\nありました\n"


@pytest.mark.parametrize("closed", ["<&-", ">&-"])
def test_a_closed_standard_stream_gets_one_line(closed):
    done = subprocess.run(["sh", "-c", f'"$@" {closed}', "sh", *COMMAND], capture_output=True)
    assert (done.returncode, done.stderr.count(b"\n"), b"closed" in done.stderr) == (1, 1, True)


def test_a_killed_parent_leaves_nothing(tmp_path):
    (tmp_path / "a.txt").write_text(f"{TEXT}\n", "utf-8")
    (tmp_path / "b.txt").write_text("林：はい\n納期：月末", "utf-8")
    os.mkfifo(tmp_path / "c.txt")  # a worker waits here for ever
    arguments = [*COMMAND, "a.txt", "c.txt", "b.txt", "-j", "2", "-o", "all.jsonl"]
    with subprocess.Popen(arguments, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        assert process.stderr.readline().decode().startswith("spacy-sbd: b.txt: cannot tell")
        process.kill()
        assert process.communicate(timeout=30)[1] == b""  # a live worker would hold the pipe open
    assert listing(tmp_path) == ["a.txt", "b.txt"]
