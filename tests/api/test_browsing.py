import io

import pytest
from PIL import Image, ImageChops, ImageStat

from tests.calls import problem
from yoursprotop.errors import Forbidden
from yoursprotop.links import PERIOD, PictureLinks


def test_a_model_lists_its_classes_and_its_first_version(owner):
    (model,) = (one for one in owner.get("/models")["items"] if one["name"] == "creatures")
    assert (len(model["classes"]), model["photos"]) == (6, 96)
    assert owner.prototypes(model["root_version"]) == owner.prototypes("creatures")


@pytest.mark.parametrize("order", ["inconsistency", "importance"])
def test_prototypes_come_in_the_order_asked_for(owner, order):
    values = [one[order] for one in owner.prototypes(order=order)]
    assert values == sorted(values, reverse=True)
    assert values[0] > values[-1]


def test_a_class_and_a_search_narrow_the_list(owner):
    everything = owner.prototypes()
    name = everything[0]["classes"][0]["name"]
    voters = {one["id"] for one in everything if name in [vote["name"] for vote in one["classes"]]}
    assert {one["id"] for one in owner.prototypes(**{"class": name})} == voters
    assert {one["id"] for one in owner.prototypes(search=name.upper())} == voters
    assert owner.prototypes(search="%") == []


def test_pages_add_up_to_the_whole_list(owner):
    paged, query = [], {"limit": 7}
    while True:
        page = owner.get("/versions/creatures/prototypes", **query)
        paged += page["items"]
        if page["next"] is None:
            break
        query["cursor"] = page["next"]
    assert paged == owner.prototypes()


def test_galleries_hold_training_photos_once_each_strongest_first(owner):
    for prototype in owner.prototypes():
        patches = owner.patches(prototype["id"], limit=1000)
        activations = [patch["activation"] for patch in patches]
        assert activations == sorted(activations, reverse=True)
        assert len({patch["photo"] for patch in patches}) == len(patches) == prototype["photos"]
        assert all(patch["photo"].startswith("train/") for patch in patches)


def test_a_patchs_picture_is_its_box_of_its_photo_and_needs_no_token(server, owner, creatures):
    (patch,) = owner.patches(owner.prototypes(order="importance")[0]["id"], limit=1)
    answer = server.client().get(server.url + patch["url"])
    shown, photo = Image.open(io.BytesIO(answer.content)), Image.open(creatures / patch["photo"])

    def unlike(shift):
        cut = photo.resize(shown.size, box=[edge * photo.width + shift for edge in patch["box"]])
        return max(ImageStat.Stat(ImageChops.difference(shown, cut)).mean)

    # JPEG blurs a detailed patch a little, but less than a box that is two pixels off would.
    assert unlike(0) < min(8, unlike(2 if min(patch["box"]) == 0 else -2))
    assert "max-age" in answer.headers["cache-control"]


def test_a_signature_opens_one_picture_alone(server, owner):
    (patch,) = owner.patches(owner.prototypes()[0]["id"], limit=1)
    borrowed = f"{patch['photo_url'].rpartition('/')[0]}/{patch['url'].rpartition('/')[2]}"
    assert "wrong signature" in problem(server.client().get(server.url + borrowed), 403)


def test_an_address_stays_the_same_for_a_day_and_then_expires(monkeypatch):
    links, now = PictureLinks(b"key"), [10 * PERIOD]
    monkeypatch.setattr("time.time", lambda: now[0])
    address = links.photo("model", "digest")
    *_, expires, signature = address.removesuffix(".jpg").split("/")
    now[0] += PERIOD - 1
    assert links.photo("model", "digest") == address
    assert links.seconds_left("model/digest/whole", int(expires), signature) == PERIOD + 1
    now[0] += PERIOD + 1
    with pytest.raises(Forbidden, match="expired"):
        links.seconds_left("model/digest/whole", int(expires), signature)


def test_the_activation_map_peaks_at_the_patch(owner):
    prototype = owner.prototypes()[0]["id"]
    (patch,) = owner.patches(prototype, limit=1)
    rows = owner.get(f"/versions/creatures/prototypes/{prototype}/patches/{patch['id']}")[
        "activations"
    ]
    assert max(map(max, rows)) == pytest.approx(patch["activation"], abs=1e-4)


def test_the_mistakes_and_the_classes_agree_with_the_accuracy(owner):
    version = "creatures"
    for prototype in owner.prototypes(order="importance")[:3]:
        version = owner.change({"kind": "remove", "prototype": prototype["id"]}, version)["version"]
    metrics = owner.get(f"/versions/{version}/metrics")
    mistakes = owner.get(f"/versions/{version}/mistakes")["items"]
    classes = owner.get(f"/versions/{version}/classes")["items"]
    assert metrics["accuracy"] == 1 - len(mistakes) / 24
    assert sum(c["photos"] for one in classes for c in one["confusions"]) == len(mistakes)
    assert all(one["truth"] != one["prediction"]["label"] for one in mistakes)


def test_the_docs_page_loads_nothing_from_another_host(server):
    page = server.client().get(f"{server.url}/docs").text
    assert "swagger-ui-bundle.js" in page
    assert "://" not in page
