import pytest
from tiny_model import translate

import nearkin


def test_an_open_index_adds_and_finds_by_meaning(tmp_path, model, prose):
    first, second, third = (prose(40) for _ in range(3))
    with nearkin.Index(tmp_path / "archive", meaning=True, model=model) as index:
        index.add("first", first)
        index.add_many([{"id": "second", "text": second}])
        assert index.add_new("third", third, meaning=True) is None
        assert index.add_new("copy", translate(third), meaning=True).id == "third"
        assert [match.id for match in index.query(translate(first), meaning=True)] == ["first"]
        [[match]] = index.query_many([translate(second)], meaning=True)
        assert match.id == "second" and index.query(translate(first)) == []
        assert index.info()["model"] == nearkin.model_info(model)["fingerprint"]
        with pytest.raises(ValueError, match="its own vectors"):
            index.add("brought", prose(9), vector=[1.0] * 128)


def test_pairs_by_meaning(model, prose):
    texts = [prose(40), prose(40)]
    [(a, b, similarity)] = nearkin.pairs([*texts, translate(texts[1])], meaning=True, model=model)
    assert (a, b) == (1, 2) and similarity > 0.999
