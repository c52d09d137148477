"""The classes. Each is a combination of part variants that other classes have too."""

from dataclasses import dataclass

VARIANTS = {
    "beak": ("seed", "needle", "hook"),
    "crest": ("fan", "plume", "sprigs"),
    "wing": ("dotted", "striped", "tipped"),
    "tail": ("dotted", "striped", "tipped"),
    "foot": ("toes", "boots", "paddles"),
}
NAMES = (
    *("Pipkin", "Bramble", "Mallow", "Tansy", "Juniper", "Waffle", "Clover", "Nutmeg", "Biscuit"),
    *("Pebble", "Sorrel", "Dumpling", "Fennel", "Quince", "Toffee", "Wicket", "Maple", "Noodle"),
    *("Acorn", "Barley", "Cricket", "Damson", "Ember", "Ginger", "Hazel", "Olive", "Radish"),
)


@dataclass(frozen=True)
class Species:
    name: str
    variants: dict[str, str]  # by part


def _species(number: int) -> Species:
    # A Latin-square design: among the first nine classes, each variant belongs to three.
    a, b, c = number % 3, number // 3 % 3, number // 9
    choices = (a, a + b + c, b, a + 2 * b + 2 * c + 1, a + b * b + c)
    parts = zip(VARIANTS.items(), choices, strict=True)
    return Species(NAMES[number], {part: kinds[choice % 3] for (part, kinds), choice in parts})


SPECIES = tuple(_species(number) for number in range(len(NAMES)))
