"""The texts and layouts of the round trips."""

from dataclasses import dataclass
from pathlib import Path

LAYOUTS = (
    "plain", "hyphenated", "letter-spacing", "columns", "line-numbers", "footnotes", "drop-cap",
    "ligatures", "watermark", "running-heads",
)  # fmt: skip
RUNNING_HEAD = "Seminar paper, second draft"
LATIN = ("en", "de", "fr", "es", "pl")
HYPHENATED = (*LATIN, "ru")
NOTED_PARAGRAPHS = (0, 2)

# Each language's locale and font.
LANGUAGES = {
    "en": ("en-US", "Liberation Serif"),
    "de": ("de-DE", "Liberation Sans"),
    "fr": ("fr-FR", "Noto Serif"),
    "es": ("es-ES", "DejaVu Serif"),
    "pl": ("pl-PL", "Liberation Serif"),
    "ru": ("ru-RU", "Liberation Serif"),
    "ar": ("ar-EG", "Noto Naskh Arabic"),
    "hi": ("hi-IN", "Noto Sans Devanagari"),
    "th": ("th-TH", "Laksaman"),
    "ko": ("ko-KR", "Noto Sans CJK KR"),
    "zh": ("zh-CN", "Noto Serif CJK SC"),
    "ja": ("ja-JP", "Noto Sans CJK JP"),
}


@dataclass(frozen=True)
class Sample:
    """One text in one layout."""

    text: str  # The name of a file in texts/.
    layout: str

    @property
    def name(self) -> str:
        return f"{self.text}.{self.layout}"

    @property
    def language(self) -> str:
        return self.text[:2]

    @property
    def locale(self) -> str:
        return LANGUAGES[self.language][0]

    @property
    def font(self) -> str:
        # Carlito also joins "ti" and "tt", which Unicode has no characters for.
        return "Carlito" if self.layout == "ligatures" else LANGUAGES[self.language][1]

    def _blocks(self) -> list[str]:
        path = Path(__file__).parent / "texts" / f"{self.text}.txt"
        return path.read_text(encoding="utf8").strip().split("\n\n")

    @property
    def title(self) -> str:
        return self._blocks()[0]

    @property
    def paragraphs(self) -> list[str]:
        return [block for block in self._blocks()[1:] if not block.startswith("* ")]

    @property
    def notes(self) -> dict[int, str]:
        """Each note, by the paragraph at whose end its mark stands."""
        notes = [block[2:] for block in self._blocks() if block.startswith("* ")]
        return dict(zip(NOTED_PARAGRAPHS, notes, strict=True)) if self.layout == "footnotes" else {}

    def right_readings(self) -> list[str]:
        """Notes may follow any paragraph from their own on, so long as they cut into none."""
        readings = [[self.title, *self.paragraphs]]
        for paragraph, note in self.notes.items():
            after = self.paragraphs[paragraph]
            readings = [
                [*blocks[:at], note, *blocks[at:]]
                for blocks in readings
                for at in range(blocks.index(after) + 1, len(blocks) + 1)
            ]
        return ["\n\n".join(blocks) + "\n" for blocks in readings]


def samples(suffix: str = "") -> list[Sample]:
    """Each language's text of that suffix, in every layout that its script is set in."""

    def suits(language: str, layout: str) -> bool:
        if layout == "ligatures":
            return language in LATIN
        if layout == "drop-cap":
            return language not in ("ar", "hi", "th")
        return (language, layout) != ("ar", "letter-spacing")

    return [
        Sample(language + suffix, layout)
        for language in LANGUAGES
        for layout in LAYOUTS
        if suits(language, layout)
    ]
