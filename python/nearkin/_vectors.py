"""Embeddings in memory, as documents and as queries."""

import array
from collections.abc import Iterable, Mapping
from typing import Any, Protocol, TypeAlias

from nearkin._documents import Source, source_of

DEFAULT_FIELD = "vector"


class Matrix(Protocol):
    """A row for each document, in anything that NumPy takes for an array."""

    def __array__(self) -> Any: ...


Vector: TypeAlias = Iterable[float]


def floats(vector: Any) -> bytes:
    if isinstance(vector, str | bytes) or not isinstance(vector, Iterable):
        raise TypeError(f"expected a vector of numbers, not {type(vector).__name__}.")
    return array.array("f", vector.tolist() if hasattr(vector, "tolist") else vector).tobytes()


def source_and_options(
    documents: Any, options: Mapping[str, object], field: str = ""
) -> tuple[Source, Mapping[str, object]]:
    """Also takes bare vectors, which need no `vector_field`. `field` is that option's default."""
    field = str(options.get("vector_field") or field)
    if _is_matrix(documents):
        source = Source(vectors=_contiguous(documents))
    elif hasattr(getattr(documents, "type", None), "value_field"):  # An Arrow column of lists.
        import pyarrow

        source = source_of(pyarrow.table({field or DEFAULT_FIELD: documents}))
    else:
        return source_of(documents), {**options, "vector_field": field} if field else options
    return source, {**options, "vector_field": field or DEFAULT_FIELD}


def _is_matrix(documents: Any) -> bool:
    is_array = hasattr(documents, "__array__") and not hasattr(documents, "columns")
    return is_array and getattr(documents, "ndim", 0) == 2


def _contiguous(matrix: Any) -> Any:
    import numpy

    if matrix.shape[1] == 0:
        raise ValueError("the vectors hold no numbers.")
    with numpy.errstate(over="ignore"):  # Such a row is named when it is read.
        return numpy.require(matrix, numpy.float32, ["C_CONTIGUOUS", "ALIGNED"])
