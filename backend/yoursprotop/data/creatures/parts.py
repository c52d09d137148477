"""The drawing of each part, for a bird that faces right."""

from functools import cache

from yoursprotop.data.creatures.sprite import (
    Point,
    Sketch,
    Sprite,
    bar,
    blob,
    feather,
    oval,
    turned,
)

CORAL, TEAL, GOLD, ORANGE = "#f2594f", "#17a2a5", "#ffc233", "#ff8c2e"
PLUM, CREAM, INK = "#5b3f94", "#fff8ea", "#2b2438"
# Wings and tails share their coats, so that a prototype can come to mix the two.
COATS = {"dotted": CORAL, "striped": TEAL, "tipped": GOLD}


@cache
def sprite(part: str, variant: str) -> Sprite:
    sketch = Sketch()
    _DRAWINGS[part](sketch, variant)
    return sketch.finish()


def _body(sketch: Sketch, colour: str) -> None:
    back = ((-32, -66), (-44, -14), (-98, -4), (-84, 52), (-36, 84))
    sketch.shape(blob(*back, (40, 84), (82, 36), (72, -20), (70, -72), (20, -100)), colour, 13)
    sketch.mark(oval(46, 34, 32, 38), CREAM, blur=5)
    sketch.mark(oval(20, -20, 11, 8), "#ff9fa0", blur=3)


def _eye(sketch: Sketch, variant: str) -> None:
    if variant == "happy":
        arc = blob((-13, 6), (-9, -8), (9, -8), (13, 6), (8, 6), (5, -2), (-5, -2), (-8, 6))
        sketch.shape(arc, INK, 0)
        return
    sketch.shape(oval(0, 0, 14, 15), "#ffffff", 1.5)
    sketch.mark(oval(2, 0, 10, 11), INK)
    sketch.mark(oval(5, -4, 3.6), "#ffffff")
    sketch.mark(oval(-1, 5, 1.6), "#ffffff")


def _beak(sketch: Sketch, variant: str) -> None:
    if variant == "seed":
        sketch.shape(blob((-8, 0), (38, 17), (38, 17), (8, 24), (-8, 16)), ORANGE, 3)
        sketch.shape(blob((-10, 7), (-8, -19), (16, -21), (50, 0), (50, 0), (14, 8)), GOLD, 3)
    elif variant == "needle":
        sketch.shape(blob((-8, 0), (58, 9), (58, 9), (10, 12), (-8, 14)), "#7d5fc0", 2)
        sketch.shape(blob((-9, 6), (-8, -14), (24, -9), (66, 6), (66, 6), (20, 3)), PLUM, 2)
    else:
        sketch.shape(blob((-8, 2), (36, 4), (26, 24), (-8, 22)), ORANGE, 3)
        top = ((-10, 9), (-9, -22), (32, -27), (54, -2), (47, 25), (47, 25), (32, 6))
        sketch.shape(blob(*top), CORAL, 3)
        sketch.mark(bar((6, -26), (9, 12), 6), CREAM)


def _crest(sketch: Sketch, variant: str) -> None:
    if variant == "fan":
        for angle in (-148, -52, -116, -84):
            sketch.shape(turned(feather(48, 23), angle), CORAL, 3)
            sketch.mark(turned(oval(36, 0, 4.6), angle), CREAM)
    elif variant == "plume":
        curl = ((10, 6), (18, -26), (2, -54), (-32, -56), (-48, -34), (-48, -34), (-22, -36))
        sketch.shape(blob(*curl, (-8, -22), (-12, 6)), TEAL, 3)
        for angle in (-84, -108, -130):
            sketch.mark(turned(bar((-8, 0), (60, 0), 5), angle + 60, (-22, -16)), CREAM)
    else:
        for angle, length in ((-128, 40), (-94, 47), (-60, 39)):
            sketch.shape(turned(bar((0, 0), (length, 0), 4), angle), PLUM, 0)
            sketch.shape(turned(oval(length, 0, 10), angle), GOLD, 3)


def _coated_feather(
    sketch: Sketch, coat: str, length: float, width: float, angle: float, at: Point = (0, 0)
) -> None:
    sketch.shape(turned(feather(length, width), angle, at), COATS[coat], 3)
    if coat == "dotted":
        marks = [oval(length - 12, 0, 4.6), oval(length - 28, 0, 3.8), oval(length - 42, 0, 2.8)]
    elif coat == "striped":
        marks = [bar((length - x, -width), (length - x, width), 5) for x in (12, 25, 38)]
    else:
        marks = [oval(length + 2, 0, 20)]
    for mark in marks:
        sketch.mark(turned(mark, angle, at), PLUM if coat == "tipped" else CREAM)


def _wing(sketch: Sketch, coat: str) -> None:
    for length, angle, at in ((54, 128, (2, 4)), (64, 150, (0, 0)), (70, 172, (0, -4))):
        _coated_feather(sketch, coat, length, 27, angle, at)
    sketch.shape(turned(oval(5, 0, 17, 16), 150), COATS[coat], 3)


def _tail(sketch: Sketch, coat: str) -> None:
    for length, angle in ((58, 186), (60, 242), (70, 214)):
        _coated_feather(sketch, coat, length, 27, angle)


def _foot(sketch: Sketch, variant: str) -> None:
    if variant == "toes":
        sketch.shape(bar((0, -12), (0, 33), 6), PLUM, 1.5)
        for toe in ((21, 33), (14, 42), (-12, 39)):
            sketch.shape(bar((0, 33), toe, 6), PLUM, 1.5)
    elif variant == "boots":
        sketch.shape(bar((0, -12), (0, 20), 6), ORANGE, 1.5)
        boot = ((-10, 12), (-10, 12), (10, 12), (10, 12), (8, 27), (28, 27), (28, 44), (-12, 45))
        sketch.shape(blob(*boot, (-11, 32)), TEAL, 2.5)
        sketch.shape(bar((-8, 14), (8, 14), 7), CREAM, 1.5)
    else:
        sketch.shape(bar((0, -12), (0, 30), 8), ORANGE, 2)
        web = ((-8, 22), (38, 27), (26, 34), (34, 44), (16, 40), (8, 49), (-8, 38))
        sketch.shape(blob(*web), ORANGE, 2.5)


_DRAWINGS = {
    "body": _body,
    "eye": _eye,
    "beak": _beak,
    "crest": _crest,
    "wing": _wing,
    "tail": _tail,
    "foot": _foot,
}
