import pytest

from tests.calls import problem


@pytest.mark.parametrize(
    ("path", "named"),
    [
        ("/versions/nope/prototypes", "'nope'"),
        ("/versions/no%00pe/metrics", "no"),
        ("/versions/creatures/prototypes/99999/patches", "prototype 99999"),
        ("/versions/creatures/prototypes/nope/patches", "prototype 'nope'"),
        ("/versions/creatures/prototypes?class=Dodo", "class 'Dodo'"),
        ("/versions/creatures/test-photos/999", "test photo 999"),
        ("/labeling-sessions/nope", "labeling session 'nope'"),
        ("/jobs/nope", "job 'nope'"),
        ("/models/nope", "model 'nope'"),
        ("/nope", "Not Found"),
    ],
)
def test_an_unknown_id_is_named(owner, path, named):
    assert named in problem(owner.http.get(path), 404)


@pytest.mark.parametrize("query", ["limit=0", "limit=1001", "cursor=x", "order=size"])
def test_a_bad_parameter_is_named(owner, query):
    answer = owner.http.get(f"/versions/creatures/prototypes?{query}")
    assert query.partition("=")[0] in problem(answer, 422)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "JSON"),
        (b'{"kind": "auto_split", "count": 1, "methdo": "paper"}', "methdo"),
        (b'{"kind": "auto_split", "count": 1, "method": "best"}', "'nested' or 'paper'"),
        (b'{"kind": "merge", "prototypes": ["1", "1"]}', "twice"),
        (b'{"kind": "rename", "prototype": "1", "name": "a\\u0000"}', "control characters"),
        (b'{"kind": "rename", "prototype": "1", "name": "\\ud800"}', "name"),
        (b'{"kind": "\\ud800"}', "body"),
    ],
)
def test_a_bad_body_is_refused_with_its_cause(owner, body, cause):
    headers = {"Content-Type": "application/json"}
    answer = owner.http.post("/versions/creatures/changes", content=body, headers=headers)
    assert cause in problem(answer, 422)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_past_the_limit_is_refused(owner, chunked):
    body = b" " * (2**20 + 1)
    answer = owner.http.post("/labeling-sessions", content=iter([body]) if chunked else body)
    assert "limit of 1 MiB" in problem(answer, 413)


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (b"x" * 2**21, "not a picture")], ids=["empty", "text"]
)
def test_a_photo_that_cannot_be_read_says_why(owner, content, cause):
    answer = owner.http.post("/versions/creatures/predictions", files={"photo": content})
    assert cause in problem(answer, 422)
