from yoursprotop.experiments.part_labels import commonest_patterns, mixed


def gallery(text):
    """Each word is a patch, and each of its digits a part."""
    return {n: frozenset(map(int, word.strip("."))) for n, word in enumerate(text.split())}


def test_the_two_commonest_combinations_become_the_concepts():
    labels = commonest_patterns(gallery("3 1 12 12 1 21 4"))
    assert labels == {2: "A", 3: "A", 5: "A", 1: "B", 4: "B"}


def test_a_tie_goes_to_the_stronger_patch_and_no_part_is_a_pattern():
    assert commonest_patterns(gallery(". 2 1 1 2 .")) == {0: "A", 5: "A", 1: "B", 4: "B"}


def test_mixed_prototypes_come_lowest_pattern_purity_first():
    galleries = ["1 1 2 2", "1 1 1 1", "1 1 2 2 3 4", "1 1 2 3 4 5", "", "3 3 4 4"]
    found = mixed(dict(enumerate(map(gallery, galleries))))
    assert [(one.prototype, one.inconsistency) for one in found] == [(2, 0.75), (0, 0.5), (5, 0.5)]
