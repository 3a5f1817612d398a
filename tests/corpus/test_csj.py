import json

import pytest

from corpus.csj import main
from tests.csj_xml import talk_xml

IPUS = [(0, 1, "*雨 です[文末]"), (2, 3, "*はい")]


@pytest.fixture
def csj(tmp_path):
    for place, names in {
        "core": "A01M0097 A01M0001 S01F0001 S01F0002 D01M0001",
        "noncore": "A03M0106 A09M0001",
        "S01F0003": "S01F0003",
    }.items():
        folder = tmp_path / "csj" / place
        folder.mkdir(parents=True)
        for name in names.split():
            xml = talk_xml(name, IPUS, phones=place != "noncore")
            (folder / f"{name}.xml").write_text(xml, encoding="utf-8")
    bare = talk_xml("A03M0112", [(0, 1, "雨 です")])
    (tmp_path / "csj/noncore/A03M0112.xml").write_text(bare, encoding="utf-8")
    return tmp_path / "csj"


def run(csj, **lists):
    for split, ids in lists.items():
        (csj.parent / split).write_text(ids)
    main(csj, csj.parent / "out", **{split: str(csj.parent / split) for split in lists})
    return {
        file.stem: [json.loads(line)["id"] for line in file.read_bytes().splitlines()]
        for file in (csj.parent / "out").iterdir()
    }


def test_the_papers_split(csj, capsys):
    assert run(csj) == {
        "train": ["S01F0001", "S01F0002", "S01F0003"],
        "dev": ["A01M0001"],
        "test": ["A01M0097", "A03M0106"],
    }
    said = capsys.readouterr().err
    assert "talk A03M0112 has no clause units" in said and "S01F0105" in said


def test_own_lists(csj):
    found = run(csj, train="a09m0001\r\nD01M0001\r\n", test="S01F0001")
    assert found == {"train": ["D01M0001"], "dev": ["A09M0001"], "test": ["S01F0001"]}


@pytest.mark.parametrize(
    ("lists", "message"),
    [({"train": "A01M0001 A01M0097"}, "both train and test"), ({"test": "A03M0112"}, "no test")],
)
def test_bad_lists_write_nothing(csj, lists, message):
    with pytest.raises(SystemExit, match=message):
        run(csj, **lists)
    assert not (csj.parent / "out").exists()
