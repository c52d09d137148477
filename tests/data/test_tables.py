import pytest

from yoursprotop.data import tables
from yoursprotop.data.tables import read_json, read_table
from yoursprotop.errors import BadInput, TooLarge

CLEAN = 'photo_id,note,seconds\na,"red, or ""rust""",1.5\nb,,2\n'


@pytest.fixture
def read(write):
    return lambda text: read_table(write({"t.csv": text}) / "t.csv", ["photo_id", "seconds"])


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n  \n"),
        'Birds, "May\n\n' + CLEAN,
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("b,", "photo_id,note,seconds\nb,"),
        'sep=;\nPhoto ID;NOTE;Seconds\na;"red, or ""rust""";1,5\n;;\nb;;2',
        'seconds\tPhotoId\tnote\n1.5\ta\tred, or "rust"\n2\tb\n',
        'photo_id , note , seconds\na , "red, or ""rust""", 1.5\nb , , 2\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, text):
    rows = [(row["photo_id"], row["note"], row.number("seconds")) for row in read(text)]
    assert rows == [("a", 'red, or "rust"', 1.5), ("b", "", 2)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "is empty"),
        ("photo,seconds\na,1\n", "no header line with the columns photo_id, seconds"),
        ("photo_id,seconds,Seconds\na,1,2\n", "line 1: two columns are 'seconds'"),
        ("Title\nphoto_id,seconds\n\na,1,5\n", "line 4: '5' is beyond the last column"),
        ('photo_id,seconds\n"a,1\nb,2\n', "line 2: not valid CSV"),
        ('photo_id,seconds\n"a\nb",1\nc,"1,234"\n', "line 4: seconds is '1,234', but must be a"),
        ("photo_id;seconds\na;1.234,5\n", "line 2: seconds is '1.234,5'"),
    ],
)
def test_a_malformed_table_is_refused_with_its_line_and_value(read, text, cause):
    with pytest.raises(BadInput, match=rf"t\.csv.*{cause}"):
        [row.number("seconds") for row in read(text)]


def test_another_encoding_is_refused_with_the_line_and_the_fix(tmp_path):
    (tmp_path / "t.csv").write_bytes("name\nwren\nmésange\n".encode("cp1252"))
    with pytest.raises(BadInput, match=r"line 3.*save the file as UTF-8"):
        read_table(tmp_path / "t.csv", ["name"])


@pytest.mark.parametrize("limit", ["MAX_TEXT_BYTES", "MAX_ROWS", "MAX_COLUMNS"])
def test_a_table_past_a_limit_is_refused(read, monkeypatch, limit):
    monkeypatch.setattr(tables, limit, 2)
    with pytest.raises(TooLarge):
        read(CLEAN)


@pytest.mark.parametrize("text", ["{", "[" * 100_000, "9" * 5000], ids=["cut", "deep", "long"])
def test_unreadable_json_is_refused(write, text):
    with pytest.raises(BadInput, match=r"t\.json"):
        read_json(write({"t.json": text}) / "t.json")
