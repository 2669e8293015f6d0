"""Prints nearkin/_options.py from the engine's declarations. Run it after changing an option:

python scripts/write_options.py > options.new && mv options.new python/nearkin/_options.py
"""

from collections.abc import Collection

from nearkin import _native

HEAD = '''"""The keyword options of each call. scripts/write_options.py writes this file."""

import os
from collections.abc import Sequence
from typing import Literal, TypeAlias, TypedDict

Path: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = Path | Sequence[Path]
'''
TYPES = {"switch": "bool", "integer": "int", "number": "float", "size": "int | str"}


def annotation(kind: str, repeated: bool, choices: list[str]) -> str:
    if choices:
        return "Literal[" + ", ".join(f'"{choice}"' for choice in choices) + "]"
    if kind == "path":
        return "Paths" if repeated else "Path"
    one = TYPES.get(kind, "str")
    return f"{one} | Sequence[{one}]" if repeated else one


def typed_dict(name: str, job: str, without: Collection[str] = ()) -> str:
    members = [
        f"    {keyword}: {annotation(kind, repeated, choices)}\n"
        for keyword, kind, repeated, choices in _native.describe()[job]
        if keyword not in without
    ]
    return f"\n\nclass {name}(TypedDict, total=False):\n" + "".join(members)


def source() -> str:
    keywords = {job: {field[0] for field in fields} for job, fields in _native.describe().items()}
    reading = keywords["index"] - keywords["retune"] - {"label", "replace"} | {"threads"}
    apart = {"dimensions", "model", "where"}  # The index has them, or they have their own types.
    return HEAD + "".join(
        [
            typed_dict("IndexOptions", "retune"),
            typed_dict("AddManyOptions", "index", keywords["index"] - reading),
            typed_dict("QueryOptions", "query", {"text", "explain", *apart, *reading}),
            typed_dict("QueryManyOptions", "query", {"text", "explain", *apart}),
            typed_dict("AddNewOptions", "add-new", {"label", "replace", *apart, *reading}),
            typed_dict("AddNewManyOptions", "add-new", {"label", "replace", *apart}),
            typed_dict("PairsOptions", "pairs"),
            typed_dict("DedupOptions", "dedup", {"output"}),
            typed_dict("TrimOptions", "trim", {"output"}),
            typed_dict("SignatureOptions", "signatures"),
            typed_dict("TuneOptions", "tune"),
            typed_dict("CompareOptions", "compare", {"pairs"}),
            typed_dict("CheckOptions", "check"),
        ]
    )


if __name__ == "__main__":
    print(source(), end="")
