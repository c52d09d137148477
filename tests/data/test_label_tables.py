import unicodedata

import pytest

from yoursprotop.data.layouts import read_collection
from yoursprotop.errors import BadInput

PHOTOS = ["a.jpg", "b.jpg", "c.jpg"]
CLEAN = "filename,label\na.jpg,cat\nb.jpg,dog\nc.jpg,cat\n"
LABELS = {"a": "cat", "b": "dog", "c": "cat"}


@pytest.fixture
def read(write):
    return lambda photos, tables: read_collection(write(dict.fromkeys(photos, "photo") | tables))


def labels(collection):
    return {photo.path.stem: photo.label for photo in collection.photos}


def splits(collection):
    return {photo.name: photo.split for photo in collection.photos}


def skipped(collection):
    return {one.photo: one.reason for one in collection.skipped}


def under(*folders, photos=PHOTOS):
    return [f"{folder}/{photo}" for folder in folders for photo in photos]


@pytest.mark.parametrize(
    "table",
    [
        CLEAN,
        "\ufeffA, B;;\r\n;;\r\nFile Name;CLASS;\r\nc.jpg;cat;\r\n;;\r\nb.jpg;dog;\r\na.jpg;cat",
        "id,breed\na,cat\nb,dog\nc,cat\n",
        "Datei;Tier\na.jpg;cat\nb.jpg;dog\nc.jpg;cat\n",
        "a.jpg,cat\nb.jpg,dog\nc.jpg,cat\n",
        "My pets,\na.jpg,cat\nb.jpg,dog\nc.jpg,cat\n",
        ",image,kind\n0,a.jpg,cat\n1,b.jpg,dog\n2,c.jpg,cat\n",
        ",label\na.jpg,cat\nb.jpg,dog\nc.jpg,cat\n",
        "image_id,cat,dog,fox\na,1,0,0\nb,0.0,1.0,0.0\nc,TRUE,,\n",
        "id,cat,dog,remarks\na,1e+00,0,blurred\nb,0,1,\nc,1,0,\n",
        "image,label\na,cat\0\nb,dog\xa0\nc,cat\n",
        "image,label,class_name\na,0,cat\nb,1,dog\nc,0,cat\n",
        "image,species,label,dataset\na,x,cat,zoo\nb,x,dog,zoo\nc,y,cat,home\n",
        "path,label\nC:\\me\\a.jpg,cat\n../input/b.jpg,dog\n./c.jpg,cat\n",
        "image,label\nA.JPG, cat \nb.png,dog\nc.jpg,Cat\na.jpg,cat\n",
    ],
)
def test_tables_as_people_write_them_give_the_same_labels(read, table):
    collection = read(PHOTOS, {"My pets.CSV": table})
    assert [(p.name, p.label, p.split) for p in collection.photos] == [
        (f"{stem}.jpg", label, None) for stem, label in LABELS.items()
    ]
    assert (collection.layout, collection.classes) == ("table", ("cat", "dog"))
    assert not collection.skipped


@pytest.mark.parametrize(
    ("photos", "table", "first"),
    [
        (under("images"), "labels.csv", "images/a.jpg"),
        (under("train/train"), "train.csv", "train/train/a.jpg"),
        (under("zip"), "zip/data.tsv", "a.jpg"),
        (under("x/zip/images"), "x/zip/data.csv", "images/a.jpg"),
        (under("images"), "annotations/all.csv", "images/a.jpg"),
        (PHOTOS, "notes/all.csv", "a.jpg"),
        (["north/a.jpg", "north/b.jpg", "south/c.jpg"], "survey.csv", "north/a.jpg"),
    ],
)
def test_photos_are_found_beside_the_table_or_in_folders(read, photos, table, first):
    collection = read(photos, {table: CLEAN})
    assert labels(collection) == LABELS
    assert (collection.photos[0].name, collection.skipped) == (first, ())


def test_a_competitions_unlabelled_test_photos_are_left_out_and_named_once(read):
    tables = {
        "train.csv": "id_code,diagnosis\na,10\nb,2.0\nc,10\n",
        "test.csv": "id_code\na\nb\nc\n",
        "sample_submission.csv": "id_code,diagnosis\na,2\nb,2\nc,2\n",
    }
    collection = read(under("train_images", "test_images"), tables)
    assert collection.classes == ("2", "10")
    assert splits(collection) == dict.fromkeys(under("train_images"))
    assert set(skipped(collection)) == {"sample_submission.csv", "test.csv", "test_images"}
    assert "3 files" in skipped(collection)["test_images"]


@pytest.mark.parametrize(
    "tables",
    [
        {"trainLabels.csv": CLEAN, "Testing_set.csv": CLEAN, "meta.csv": "id,label\na,fox\n"},
        {"train/_classes.csv": CLEAN, "test/_classes.csv": CLEAN},
        {"all.csv": "path,label\n" + "".join(f"{p},{p[-5]}\n" for p in under("train", "test"))},
    ],
)
def test_a_split_comes_from_the_tables_name_or_folder_or_else_the_photos(read, tables):
    photos = under("train", "test")
    assert splits(read(photos, tables)) == {name: name.split("/")[0] for name in photos}


@pytest.mark.parametrize(
    ("column", "values", "expected"),
    [
        ("Split", ["Train", "", "TEST"], ["train", "train", "test"]),
        ("data set", ["training", "train", "valid"], [None, None, "val"]),
        ("is_train", ["1", "1", "0"], ["train", "train", "test"]),
        ("is_valid", ["False", "False", "True"], [None, None, "val"]),
    ],
)
def test_a_split_column_is_followed(read, column, values, expected):
    rows = [f"{row},{value}\n" for row, value in zip(CLEAN.split(), [column, *values], strict=True)]
    assert list(splits(read(PHOTOS, {"train.csv": "".join(rows)})).values()) == expected


@pytest.mark.parametrize(
    "table",
    [
        "id,label\n1,2\n2,1\n3,2\n",
        "id,file,label\n3,001.jpg,2\n1,002.jpg,1\n2,003.jpg,2\n",
        ",Nummer,Tier\n1,3,2\n2,1,2\n3,2,1\n",
        "id,1,2\n1.0,0,1\n2.0,1,0\n3.0,0,1\n",
    ],
)
def test_numbered_photos_are_told_from_numbered_rows_and_classes(read, table):
    collection = read(["001.jpg", "002.jpg", "003.jpg"], {"t.csv": table})
    assert labels(collection) == {"001": "2", "002": "1", "003": "2"}


def test_a_test_photo_never_stands_in_for_a_training_photo_of_the_same_name(read):
    table = "id,label,split\na,cat,train\nb,dog,train\nc,cat,test\nd,dog,train\n"
    collection = read([*under("train", "test"), "test/d.jpg"], {"train.csv": table})
    assert splits(collection) == dict(zip(under("train"), ["train", "train", "test"], strict=True))
    assert set(skipped(collection)) == {"d", "test"}


def test_accents_match_however_they_are_composed_and_letters_keep_their_case(read):
    photos = [unicodedata.normalize("NFD", "é 1.jpg"), "猫.jpg"]
    collection = read(photos, {"t.csv": "image,label\né\xa01,A\n猫,a\n"})
    assert [(p.name, p.label) for p in collection.photos] == [("é 1.jpg", "A"), ("猫.jpg", "a")]


def test_rows_without_a_photo_and_photos_without_a_label_are_named(read, write):
    write(["secret.jpg"], ".")
    table = CLEAN + "d.jpg,\ne.jpg,#REF!\n../secret.jpg,dog\nother/a.jpg,dog\n"
    collection = read([*PHOTOS, "d.jpg", "e.jpg", "other/f.jpg"], {"t.csv": table})
    assert labels(collection) == LABELS
    assert skipped(collection) == {
        "../secret.jpg": "t.csv, line 7: no such photo.",
        "other/a.jpg": "t.csv, line 8: no such photo.",
    } | dict.fromkeys(["d.jpg", "e.jpg", "other/f.jpg"], "No table gives it a label.")


@pytest.mark.parametrize(
    ("table", "reason"),
    [
        ("file,author\na.jpg,Ann\nb.jpg,Bo\nc.jpg,Ann\n", "notes.csv, line 1: none of the columns"),
        ("file,label\na.jpg,fox\n", "The file is in no class folder"),
        ("", "notes.csv is empty"),
    ],
)
def test_a_table_about_something_else_leaves_class_folders_as_they_are(read, table, reason):
    collection = read(["cat/a.jpg", "dog/b.jpg", "cat/c.jpg"], {"notes.csv": table})
    assert (collection.layout, labels(collection)) == ("folders", LABELS)
    assert skipped(collection)["notes.csv"].startswith(reason)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (
            CLEAN + "a.jpg,dog\n",
            "line 5: 'a.jpg' is 'dog' here, but 'cat' in t.csv, line 2.*delete",
        ),
        ("id,species,breed\na,cat,manx\nb,cat,rex\n", "line 1.*species or breed.*'label'"),
        ("id,age,town\na,1,x\nb,1,y\n", "line 1: none of the columns id, age, town.*'label'"),
        ("id,caption\na,asleep\nb,awake\n", "line 1: none of the columns"),
        ("id,cat,dog\na,1,0\nb,1,1\n", "line 3: both 'cat' and 'dog'.*Mark one"),
        ("id,cat,dog\na,1,0\nb,0,1\nc,x,0\nTotal,2,1\n", "line 4: cat is 'x'.*1 or 0"),
        ("id,animal,dark,wet\na,cat,1,0\nb,dog,0,0\nc,cat,0,1\n", "line 1: none of the columns"),
        ("id,label,split\na,cat,train\nb,dog,2\n", "line 3: split is '2'.*train, val or test"),
        ("id,label\nx,cat\ny,dog\n", "line 2: there is no photo 'x'.*unpacked"),
        ("id,label\na,cat\nd,dog\n", "line 3: 'd' could be images/d.jpg or masks/d.png.*path"),
        ("id,label,split\na,cat,test\nb,dog,test\n", "no training photo"),
        ("id,label\n", "no rows"),
        (f"id,label\na,{'x' * 256}\n", "line 2.*longer than 255"),
    ],
)
def test_an_ambiguous_table_is_refused_with_the_line_the_value_and_the_fix(read, table, cause):
    with pytest.raises(BadInput, match=rf"t\.csv.*{cause}"):
        read([*under("images"), "images/d.jpg", "masks/d.png"], {"t.csv": table})


def test_a_workbook_is_refused_rather_than_taking_folders_for_classes(read):
    with pytest.raises(BadInput, match=r"labels\.xlsx.*as CSV"):
        read(under("images_1", "images_2"), {"labels.xlsx": "PK"})
