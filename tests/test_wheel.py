import shutil
import zipfile


def test_the_wheel_has_every_file_of_the_package(root, tmp_path, python):
    for name in ("spacy_sbd", "configs"):
        shutil.copytree(root / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(root / name, tmp_path)
    wanted = {
        f"{prefix}{file.relative_to(tmp_path).as_posix()}"
        for prefix, folder in (("", "spacy_sbd"), ("spacy_sbd/", "configs"))
        for file in (tmp_path / folder).rglob("*")
        if file.is_file()
    }
    python("-m", "build", "--wheel", "--no-isolation", cwd=tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if name.startswith("spacy_sbd/")} == wanted
    assert "spacy_sbd/py.typed" in wanted
