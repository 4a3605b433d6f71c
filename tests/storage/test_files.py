import pickle
from pathlib import Path

import pandas
import pytest

from imprecise import CredalSet, InputError, P, Space, load, save

X = Space(["a", "b", "c"])
MODEL = CredalSet.from_statements(X, [P("a") >= 1 / 3])
FIRST_RELEASE = Path(__file__).parent / "version1" / "credal_set.json"


@pytest.mark.parametrize(
    ("suffixes", "advice"),
    [
        (".csv .CSV .tsv .xls .xlsx .ods .parquet", "pandas"),
        (".png .svg .pdf .jpg", "save_figure"),
        (".tex .tikz", "to_tikz"),
        (".pkl .npy .mat .ipynb .py .docx .csv.gz .json.zip", "End the name in .json"),
        (".xdsl .net .dsl .bifxml .dne .o3prm .smt2 .yaml .7z .model", "End the name in .json"),
    ],
)
def test_a_foreign_suffix_gets_no_json_and_the_old_file_stays_whole(tmp_path, suffixes, advice):
    for suffix in suffixes.split():
        old = tmp_path / f"old{suffix}"
        old.write_bytes(b"a year of measurements")
        for path in (old, tmp_path / f"new{suffix}"):
            with pytest.raises(InputError, match=advice):
                save(MODEL, path)
        assert list(tmp_path.iterdir()) == [old] and old.read_bytes() == b"a year of measurements"
        old.unlink()


@pytest.mark.parametrize("name", ["model", "model.txt", "v1.5_final", "model.JSON", "model.csv.json", "delta=0.25"])
def test_a_name_that_promises_no_other_format_gets_json(tmp_path, name):
    save(MODEL, tmp_path / name)
    assert '"format": "imprecise"' in (tmp_path / name).read_text(encoding="utf-8")
    assert load(tmp_path / name) == MODEL


@pytest.mark.parametrize("name", ["x.csv", "a.model", "x.xdsl", "x.xlsx", "x.pkl", "x.png"])
def test_json_that_the_first_release_saved_under_a_foreign_suffix_loads(tmp_path, name):
    (tmp_path / name).write_bytes(FIRST_RELEASE.read_bytes())
    assert load(tmp_path / name) == load(FIRST_RELEASE)
    (tmp_path / name).write_bytes(FIRST_RELEASE.read_bytes()[:100])
    with pytest.raises(InputError, match="damaged"):
        load(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("table.csv", b"a,b,c\n1,0,0\n", "pandas.read_csv"),
        ("table.csv", "été;hiver\n1;0\n".encode("cp1252"), "pandas.read_csv"),
        ("table.csv", b"{a},{b}\n1,0\n", "pandas.read_csv"),
        ("table.XLSX", b"PK\x03\x04\xff\xfe", "pandas.read_excel"),
        ("table.txt", b"a b c\n1 0 0\n", "pandas"),
        ("lrs.out", b"V-representation\nbegin\n1 3 rational\n1 1 0\nend\n", "suffix .ine or .ext"),
        ("model.pkl", pickle.dumps([1, 2]), "the program that wrote it"),
    ],
)
def test_loading_another_format_points_to_its_reader(tmp_path, name, content, advice):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=advice):
        load(tmp_path / name)


def test_the_advice_about_tables_keeps_a_set_exactly(tmp_path):
    path = tmp_path / "vertices.csv"
    with pytest.raises(InputError) as refusal:
        save(MODEL, path)
    code = str(refusal.value).split("that is ")[1].removesuffix(".")
    eval(code, {"pandas": pandas, "M": MODEL, "path": path})
    with pytest.raises(InputError) as refusal:
        load(path)
    code = str(refusal.value).split("pass it to ")[1].removesuffix(".")
    assert eval(code, {"CredalSet": CredalSet, "Space": Space, "table": pandas.read_csv(path)}) == MODEL
