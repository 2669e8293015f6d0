"""The keyword options of each call. scripts/write_options.py writes this file."""

import os
from collections.abc import Sequence
from typing import Literal, TypeAlias, TypedDict

Path: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = Path | Sequence[Path]


class IndexOptions(TypedDict, total=False):
    threshold: float
    recall: float
    metric: Literal["jaccard", "cosine", "containment"]
    weights: Literal["binary", "count"]
    hash: Literal["minhash", "simhash", "both"]
    r: int
    t: int
    seed: int
    shingle: int
    chars: int
    symbols: bool
    dimensions: int
    meaning: bool
    model: Path
    threads: int


class AddManyOptions(TypedDict, total=False):
    field: str | Sequence[str]
    no_fields: bool
    vector_field: str
    format: Literal["auto", "text", "lines", "jsonl", "csv", "tsv"]
    text_field: str | Sequence[str]
    id_field: str
    encoding: str
    ocr: bool
    ocr_language: str | Sequence[str]
    include: str | Sequence[str]
    exclude: str | Sequence[str]
    threads: int


class QueryOptions(TypedDict, total=False):
    threshold: float
    recall: float
    metric: Literal["jaccard", "cosine", "containment"]
    weights: Literal["binary", "count"]
    meaning: bool
    top: int
    label: str


class QueryManyOptions(TypedDict, total=False):
    threshold: float
    recall: float
    metric: Literal["jaccard", "cosine", "containment"]
    weights: Literal["binary", "count"]
    meaning: bool
    top: int
    label: str
    vector_field: str
    format: Literal["auto", "text", "lines", "jsonl", "csv", "tsv"]
    text_field: str | Sequence[str]
    id_field: str
    encoding: str
    ocr: bool
    ocr_language: str | Sequence[str]
    include: str | Sequence[str]
    exclude: str | Sequence[str]
    threads: int


class AddNewOptions(TypedDict, total=False):
    threshold: float
    recall: float
    metric: Literal["jaccard", "cosine", "containment"]
    weights: Literal["binary", "count"]
    meaning: bool
    near_label: str


class AddNewManyOptions(TypedDict, total=False):
    threshold: float
    recall: float
    metric: Literal["jaccard", "cosine", "containment"]
    weights: Literal["binary", "count"]
    meaning: bool
    near_label: str
    field: str | Sequence[str]
    no_fields: bool
    vector_field: str
    format: Literal["auto", "text", "lines", "jsonl", "csv", "tsv"]
    text_field: str | Sequence[str]
    id_field: str
    encoding: str
    ocr: bool
    ocr_language: str | Sequence[str]
    include: str | Sequence[str]
    exclude: str | Sequence[str]
    threads: int


class PairsOptions(TypedDict, total=False):
    threshold: float
    vector_field: str
    meaning: bool
    model: Path
    metric: Literal["jaccard", "cosine", "containment"]
    weights: Literal["binary", "count"]
    identical: bool
    template: Paths
    shingle: int
    chars: int
    symbols: bool
    recall: float
    hash: Literal["minhash", "simhash"]
    r: int
    t: int
    seed: int
    exhaustive: bool
    memory: int | str
    format: Literal["auto", "text", "lines", "jsonl", "csv", "tsv"]
    text_field: str | Sequence[str]
    id_field: str
    encoding: str
    ocr: bool
    ocr_language: str | Sequence[str]
    include: str | Sequence[str]
    exclude: str | Sequence[str]
    threads: int


class DedupOptions(TypedDict, total=False):
    overwrite: bool
    dry_run: bool
    annotate: bool
    keep: str
    reference: Paths
    index: Path
    decontaminate: Paths
    decontaminate_words: int
    decontaminate_field: str | Sequence[str]
    scheduler: str
    threshold: float
    vector_field: str
    meaning: bool
    model: Path
    metric: Literal["jaccard", "cosine", "containment"]
    weights: Literal["binary", "count"]
    identical: bool
    template: Paths
    shingle: int
    chars: int
    symbols: bool
    recall: float
    hash: Literal["minhash", "simhash"]
    r: int
    t: int
    seed: int
    exhaustive: bool
    memory: int | str
    trim: bool
    words: int
    unit: Literal["word", "sentence", "line"]
    boilerplate: bool
    boilerplate_documents: int
    format: Literal["auto", "text", "lines", "jsonl", "csv", "tsv"]
    text_field: str | Sequence[str]
    id_field: str
    encoding: str
    ocr: bool
    ocr_language: str | Sequence[str]
    include: str | Sequence[str]
    exclude: str | Sequence[str]
    threads: int


class TrimOptions(TypedDict, total=False):
    overwrite: bool
    dry_run: bool
    annotate: bool
    words: int
    unit: Literal["word", "sentence", "line"]
    boilerplate: bool
    boilerplate_documents: int
    reference: Paths
    scheduler: str
    memory: int | str
    format: Literal["auto", "text", "lines", "jsonl", "csv", "tsv"]
    text_field: str | Sequence[str]
    id_field: str
    encoding: str
    ocr: bool
    ocr_language: str | Sequence[str]
    include: str | Sequence[str]
    exclude: str | Sequence[str]
    threads: int


class SignatureOptions(TypedDict, total=False):
    hash: Literal["minhash", "simhash"]
    size: int
    weights: Literal["binary", "count"]
    seed: int
    shingle: int
    chars: int
    symbols: bool
    format: Literal["auto", "text", "lines", "jsonl", "csv", "tsv"]
    text_field: str | Sequence[str]
    id_field: str
    encoding: str
    ocr: bool
    ocr_language: str | Sequence[str]
    include: str | Sequence[str]
    exclude: str | Sequence[str]
    threads: int


class TuneOptions(TypedDict, total=False):
    hash: Literal["minhash", "simhash"]
    threshold: float
    near: float
    far: float
    recall: float
    false_positive: float
    r: int
    t: int
    rule: Literal["and-or", "or-and", "majority"]
    audit: bool
    report: Path
    sample: int | str
    probes: int
    seed: int
    shingle: int
    chars: int
    symbols: bool
    format: Literal["auto", "text", "lines", "jsonl", "csv", "tsv"]
    text_field: str | Sequence[str]
    id_field: str
    encoding: str
    ocr: bool
    ocr_language: str | Sequence[str]
    include: str | Sequence[str]
    exclude: str | Sequence[str]
    threads: int


class CompareOptions(TypedDict, total=False):
    shingle: int
    chars: int
    symbols: bool
    weights: Literal["binary", "count"]
    meaning: bool
    model: Path
    format: Literal["auto", "text", "lines", "jsonl", "csv", "tsv"]
    text_field: str | Sequence[str]
    id_field: str
    encoding: str
    ocr: bool
    ocr_language: str | Sequence[str]
    no_ocr: bool
    threads: int


class CheckOptions(TypedDict, total=False):
    sources: Paths
    readings: Paths
    template: Paths
    index: Path
    no_peers: bool
    meaning: bool
    model: Path
    own_work: bool
    roster: Path
    folder_per_student: bool
    review: Path
    add: bool
    label: str
    replace: bool
    report: Path
    csv: Path
    shingle: int
    chars: int
    symbols: bool
    format: Literal["auto", "text", "lines", "jsonl", "csv", "tsv"]
    text_field: str | Sequence[str]
    id_field: str
    encoding: str
    ocr: bool
    ocr_language: str | Sequence[str]
    include: str | Sequence[str]
    exclude: str | Sequence[str]
    no_ocr: bool
    threads: int
