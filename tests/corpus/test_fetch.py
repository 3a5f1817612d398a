import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from corpus import convert, fetch
from corpus.archives import Archive, digest
from corpus.sources import conversation

TRANSCRIPTS = {"text/1.json": b"one", "text/2.json": b"two"}
PODCAST = Archive("cast", TRANSCRIPTS.keys(), digest(TRANSCRIPTS), origin="owner/cast/abc")
TALK = {"data003.txt": ("F001：" + "はい。" * 5 + "晴れたね。").encode()}


@pytest.fixture
def site(tmp_path):
    repository = tmp_path / "site" / PODCAST.origin
    (repository / "text").mkdir(parents=True)
    for path, content in {**TRANSCRIPTS, "text/3.json": b"later", "1.mp3": b"sound"}.items():
        (repository / path).write_bytes(content)
    with zipfile.ZipFile(tmp_path / "site/nucc.zip", "w") as zipped:
        zipped.writestr("nucc/data003.txt", TALK["data003.txt"])
        zipped.writestr("nucc/readme.txt", "extra")
    return tmp_path / "site"


@pytest.fixture
def run(site, tmp_path, monkeypatch):
    """Fetches into `tmp_path/assets` from a local server, and gives the paths asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    def run():
        asked.clear()
        fetch.main(tmp_path / "assets", raw_files=url, nucc=f"{url}/nucc.zip")
        return sorted(asked)

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(fetch, "CONVERTERS", [(PODCAST, None)])
    monkeypatch.setattr(convert, "CONVERTERS", [])
    monkeypatch.setattr(conversation, "ARCHIVE", Archive("nucc", TALK.keys(), digest(TALK), ".zip"))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield run
        server.shutdown()


def conversations(folder):
    documents, _ = convert.read_sources(folder)
    return [document.texts for document in documents if document.source == "conversation"]


def test_only_listed_files_are_fetched_and_only_once(run, tmp_path):
    assert run() == ["/nucc.zip", "/owner/cast/abc/text/1.json", "/owner/cast/abc/text/2.json"]
    assert PODCAST.read(tmp_path / "assets") == TRANSCRIPTS
    assert conversations(tmp_path / "assets") == [["晴れたね。"]]
    assert run() == []


@pytest.mark.parametrize(("content", "message"), [(None, r"2\.json.*404"), (b"changed", "hash")])
def test_a_faulty_download_leaves_no_archive(run, site, tmp_path, content, message):
    path = site / PODCAST.origin / "text/2.json"
    path.write_bytes(content) if content else path.unlink()
    with pytest.raises(SystemExit, match=message):
        run()
    assert not list(tmp_path.glob("assets/*"))


@pytest.mark.parametrize("content", [None, b"<html>Moved</html>"])
def test_the_rebuild_goes_on_without_nucc(run, site, tmp_path, capsys, content):
    (site / "nucc.zip").write_bytes(content) if content else (site / "nucc.zip").unlink()
    run()
    assert [path.name for path in tmp_path.glob("assets/*")] == ["cast.tar.gz"]
    assert conversations(tmp_path / "assets") == []
    said = capsys.readouterr().err
    assert "without NUCC" in said and "without the conversation" in said
