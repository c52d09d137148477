import re
from collections import Counter

import numpy as np
import pytest
from scipy.io import savemat

from yoursprotop.data.collection import PartPoint
from yoursprotop.data.layouts import read_collection
from yoursprotop.data.pictures import open_upright, read_part_map
from yoursprotop.errors import BadInput

CUB = {
    "classes.txt": "4 004.Black_footed_Albatross\n9 009.Blue_Jay\n",
    "images.txt": "7 004.Black_footed_Albatross/a.jpg\n12 009.Blue_Jay/b.jpg\n",
    "image_class_labels.txt": "12 9\n7 4\n",
    "train_test_split.txt": "7 1\n12 0\n",
    "bounding_boxes.txt": "7 10.0 20.0 30.0 40.5\n12 0 0 5 5\n",
    "parts/parts.txt": "2 beak\n7 left eye\n11 right eye\n",
    "parts/part_locs.txt": "7 2 0.0 0.0 0\n7 7 15.0 25.0 1\n7 11 18.0 25.0 1\n",
}
PETS = {
    "images/unlisted.jpg": "",
    "annotations/trainval.txt": "# name class\ngreat_dane_1 5 2 1\nEgyptian_Mau_10 2 1 1\n",
    "annotations/test.txt": "great_dane_2 5 2 1\n",
    "annotations/xmls/great_dane_1.xml": "<annotation><object><bndbox><xmin>1</xmin><ymin>11</ymin>"
    "<xmax>20</xmax><ymax>30</ymax></bndbox></object></annotation>",
}


def write_cars(write, pictures, test_labels, last_class=2):
    folder = write([f"{pictures.format(s)}/1.jpg" for s in ("cars_train", "cars_test")])
    (folder / "devkit").mkdir()
    names = np.array(["Audi 100", "Ram C/V"], dtype=object)
    savemat(folder / "devkit/cars_meta.mat", {"class_names": names})
    fields = ["bbox_x1", "bbox_y1", "bbox_x2", "bbox_y2", "class", "fname"]
    rows = [(1, 11, 20, 30, 1, "1.jpg"), (1, 1, 5, 5, last_class, "2.jpg")]
    table = np.array(rows, [(field, object) for field in fields])
    savemat(folder / "devkit/cars_train_annos.mat", {"annotations": table})
    if test_labels:
        savemat(folder / "cars_test_annos_withlabels.mat", {"annotations": table[:1]})
    return folder


def test_cub_tables_are_joined_on_their_ids(write):
    collection = read_collection(write(CUB))
    first, second = collection.photos
    assert collection.classes == ("Black footed Albatross", "Blue Jay")
    assert collection.scored_on_crops
    assert (first.split, first.box) == ("train", (10, 20, 40, 60.5))
    assert first.points == (PartPoint("eye", 15, 25), PartPoint("eye", 18, 25))
    assert (second.label, second.split, second.points) == ("Blue Jay", "test", ())


@pytest.mark.parametrize("tables", [CUB, PETS], ids=["cub", "pets"])
def test_tables_read_the_same_with_a_bom_crlf_blank_lines_tabs_and_trailing_spaces(write, tables):
    clean = read_collection(write(tables))
    messy = {
        name: "\ufeff" + text.replace(" ", "\t ").replace("\n", "  \r\n\r\n")
        for name, text in tables.items()
    }
    assert read_collection(write(messy)) == clean


@pytest.mark.parametrize("tables", [CUB, PETS], ids=["cub", "pets"])
def test_tables_read_the_same_from_a_spreadsheet_with_a_title_and_a_header(write, tables):
    clean = read_collection(write(tables))
    saved = {
        name: "Our copy;;\n;;\nID;Value;\n" + re.sub("(?<!left)(?<!right) ", ";", text) + ";;\n"
        for name, text in tables.items()
        if name.endswith(".txt")
    }
    assert read_collection(write(saved)) == clean


@pytest.mark.parametrize(
    ("table", "text", "cause"),
    [
        ("bounding_boxes.txt", "7 1 2 3 4\n\n12 1 2 3\n", "line 3"),
        ("bounding_boxes.txt", "7 1,5 2 3 4\n", "line 1"),
        ("bounding_boxes.txt", "7 nan 2 3 4\n", "line 1"),
        ("image_class_labels.txt", "7 4\n12 5\n", "line 2.*unknown value 5"),
        ("image_class_labels.txt", "7 4\n7 9\n", "line 2.*earlier line"),
        ("classes.txt", "", "is empty"),
        ("train_test_split.txt", "7,1\n12,0\n", "no line with the columns"),
        ("train_test_split.txt", "7 1\n", "no line for image 12"),
        ("images.txt", "7 ../../elsewhere.jpg\n", "line 1.*within the collection"),
    ],
)
def test_a_malformed_table_is_refused_with_its_file_and_line(write, table, text, cause):
    with pytest.raises(BadInput, match=f"{table}.*{cause}"):
        read_collection(write(CUB | {table: text}))


def test_a_missing_table_is_named(write):
    with pytest.raises(BadInput, match=r"classes\.txt"):
        read_collection(write({name: CUB[name] for name in CUB if name != "classes.txt"}))


def test_a_set_is_found_beside_its_extras_but_not_beside_another_set(write):
    write(CUB, "download/CUB_200_2011")
    download = write(["segmentations/a/b.png", "attributes.txt"], "download")
    assert read_collection(download).layout == "cub"
    write(PETS, "download/pets")
    with pytest.raises(BadInput, match="several collections"):
        read_collection(download)


def test_pets_have_the_official_split_and_head_boxes(write):
    collection = read_collection(write(PETS))
    assert collection.classes == ("Egyptian Mau", "great dane")
    assert [(photo.name, photo.split, photo.box) for photo in collection.photos] == [
        ("images/great_dane_1.jpg", "train", (0, 10, 20, 30)),
        ("images/Egyptian_Mau_10.jpg", "train", None),
        ("images/great_dane_2.jpg", "test", None),
    ]


@pytest.mark.parametrize("pictures", ["{0}", "{0}/{0}"])
def test_cars_are_read_from_plain_or_nested_folders(write, pictures):
    train, other, test = read_collection(write_cars(write, pictures, test_labels=True)).photos
    assert (train.label, train.split, train.box) == ("Audi 100", "train", (0, 10, 20, 30))
    assert other.label == "Ram C/V"
    assert test.split == "test" and test.name != train.name
    assert train.path.is_file() and test.path.is_file()


def test_cars_without_test_labels_await_a_split(write):
    collection = read_collection(write_cars(write, "{0}", test_labels=False))
    assert [photo.split for photo in collection.photos] == [None, None]
    assert [skipped.photo for skipped in collection.skipped] == ["cars_test"]


def test_a_bad_cars_table_is_named(write):
    folder = write_cars(write, "{0}", test_labels=False, last_class=0)
    with pytest.raises(BadInput, match=r"cars_train_annos\.mat, row 2"):
        read_collection(folder)
    (folder / "devkit/cars_meta.mat").write_text("not MATLAB")
    with pytest.raises(BadInput, match=r"cars_meta\.mat"):
        read_collection(folder)


def test_funnybirds_pair_each_photo_with_its_part_map(write):
    photos = ["train/2/000000.png", "train/10/000001.png", "test/2/000000.png"]
    maps = [name.replace("/", "_part_map/", 1) for name in photos]
    folder = write(["dataset_train.json", *photos, *maps])
    collection = read_collection(folder)
    assert collection.classes == ("2", "10")
    assert {photo.name: photo.part_map for photo in collection.photos} == {
        photo: folder / part_map for photo, part_map in zip(photos, maps, strict=True)
    }


@pytest.mark.parametrize(
    ("layout", "classes", "train", "test"),
    [
        ("cub", 30, 900, 801),
        ("pets", 6, 273, 91),
        ("cars", 12, 341, 170),
        ("funnybirds", 50, 350, 150),
    ],
)
def test_the_public_sets_are_recognised(public_sets, layout, classes, train, test):
    collection = read_collection(public_sets / layout)
    assert (collection.layout, len(collection.classes)) == (layout, classes)
    assert Counter(photo.split for photo in collection.photos) == {"train": train, "test": test}
    assert all(photo.path.is_file() for photo in collection.photos)


def test_the_pets_that_are_not_really_jpeg_are_read(public_sets):
    for name in ("Abyssinian_34", "Abyssinian_5", "beagle_116", "chihuahua_121"):
        assert open_upright((public_sets / f"pets/images/{name}.jpg").read_bytes()).mode == "RGB"


def test_real_funnybirds_show_all_six_parts(public_sets):
    birds = read_collection(public_sets / "funnybirds")
    maps = [read_part_map(photo.part_map, birds.part_colours, 224) for photo in birds.photos[:7]]
    assert np.unique(maps).tolist() == list(range(7))
