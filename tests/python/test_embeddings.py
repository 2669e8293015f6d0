import numpy
import pyarrow
import pytest

import nearkin as package


@pytest.fixture
def vectors():
    """Sixty rows, of which the last twenty are near the first twenty."""
    chance = numpy.random.default_rng(1)
    bases = chance.normal(size=(40, 32))
    return numpy.vstack([bases, bases[:20] + chance.normal(0, 0.1, (20, 32))]).astype("float32")


def exhaustive(vectors, threshold):
    units = vectors / numpy.linalg.norm(vectors.astype("float64"), axis=1, keepdims=True)
    cosines = numpy.tril(units @ units.T, -1)
    return [(a, b, pytest.approx(cosines[b, a])) for b, a in numpy.argwhere(cosines >= threshold)]


def test_any_matrix_gives_the_pairs_of_exhaustive_search(vectors):
    for matrix in (
        vectors,
        vectors.astype("float16"),
        numpy.asfortranarray(vectors),
        vectors[::-1],
    ):
        assert package.pairs(matrix, threshold=0.9) == exhaustive(matrix, 0.9)
    assert package.dedup(vectors, threshold=0.9).kept == list(range(40))
    assert package.dedup(vectors[:0]).kept == []


def test_arrow_columns_and_tables_give_the_same(vectors):
    fixed = pyarrow.FixedSizeListArray.from_arrays(vectors.ravel(), 32)
    expected = exhaustive(vectors, 0.9)
    for column in (
        fixed,
        pyarrow.array(vectors.tolist()),
        pyarrow.chunked_array([fixed[:7], fixed[7:]]),
    ):
        assert package.pairs(column, threshold=0.9) == expected
        table = pyarrow.table({"emb": column})
        assert package.pairs(table, vector_field="emb", threshold=0.9) == expected
    assert package.pairs(table.to_reader(), vector_field="emb", threshold=0.9) == expected
    assert package.pairs(table.to_pylist(), vector_field="emb", threshold=0.9) == expected


def test_an_index_takes_and_finds_vectors(vectors, tmp_path):
    with package.Index(tmp_path / "index", dimensions=32, threshold=0.9) as index:
        assert index.add_many(vectors[1:40], ids=[f"row{i}" for i in range(1, 40)]).added == 39
        assert index.add("row0", vector=vectors[0], fields={"year": 2020})
        found = index.query_many(vectors[40:])
        assert [[match.id for match in each] for each in found] == [[f"row{i}"] for i in range(20)]
        assert index.query(vectors[40]) == index.query(vectors[40].tolist()) == found[0]
        assert index.query(vectors[40], where="year>2020") == []
        assert index.add_new("again", vector=vectors[41]).id == "row1"
        with pytest.raises(ValueError, match="3 numbers, and not 32"):
            index.query([1, 2, 3])
        with pytest.raises(ValueError, match="compares vectors"):
            index.add("text", "no vector")
        with pytest.raises(ValueError, match="a row for each id"):
            index.add_many(vectors, ids=["one"])
