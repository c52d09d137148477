from yoursprotop.service.demonstration import name_for


def test_a_corrected_table_of_labels_gets_a_model_of_its_own(tmp_path):
    for number in range(3):
        (tmp_path / f"{number}.jpg").touch()
    names = []
    for last in ("cat", "dog", "cat"):
        (tmp_path / "labels.csv").write_text(f"file,label\n0.jpg,cat\n1.jpg,dog\n2.jpg,{last}\n")
        names.append(name_for(tmp_path))
    assert names[0] == names[2] != names[1]
