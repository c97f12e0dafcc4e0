"""Which languages the engine is to read, and whether it and their data are installed."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from schemas.errors import UsageError
from transforms.formats.pdf.settings import PdfSettings
from transforms.options import split_names

_EXTRA = ("tesserocr", "PIL", "langcodes")
INSTALL = "run pip install '.[ocr]' in docbeam's folder, and apt-get install tesseract-ocr-eng"
# Where Conda, Debian, Fedora, Alpine and Homebrew put the data.
_FOLDERS = (
    f"{sys.prefix}/share/tessdata",
    "/usr/share/tesseract-ocr/5/tessdata",
    "/usr/share/tesseract-ocr/4.00/tessdata",
    "/usr/share/tesseract/tessdata",
    "/usr/share/tessdata",
    "/usr/local/share/tessdata",
    "/opt/homebrew/share/tessdata",
)
# Tesseract's names are those of ISO 639-2, but for these.
_OWN_NAMES = {
    "zho-Hans": "chi_sim",
    "zho-Hant": "chi_tra",
    "yue-Hant": "chi_tra",
    "srp-Latn": "srp_latn",
    "aze-Cyrl": "aze_cyrl",
    "uzb-Cyrl": "uzb_cyrl",
    "deu-Latf": "frk",
    "nob-Latn": "nor",
    "nno-Latn": "nor",
    "kur-Latn": "kmr",
}


def data_folder() -> Path:
    """Return the folder of the languages' data."""
    found = (folder for folder in _FOLDERS if any(Path(folder).glob("*.traineddata")))
    return Path(os.environ.get("TESSDATA_PREFIX") or next(found, _FOLDERS[1]))


def has_data(name: str) -> bool:
    """Tell whether the language of one of Tesseract's names is installed."""
    return (data_folder() / f"{name}.traineddata").is_file()


def engine_languages(settings: PdfSettings) -> tuple[str, ...]:
    """Return Tesseract's names for the languages to read, or none if there is to be no OCR.

    Raise `UsageError` if the settings ask for what is not installed. The defaults ask for nothing.
    """
    if settings.ocr == "never":
        return ()
    tags = split_names(settings.ocr_languages or "")
    asked = tags or settings.ocr == "always"
    if not all(map(find_spec, _EXTRA)):
        if asked:
            raise UsageError(f"OCR is not installed; {INSTALL}")
        return ()
    names = {_engine_name(tag): tag for tag in tags} or {"eng": "en"}
    missing = {name: tag for name, tag in names.items() if not has_data(name)}
    if missing and asked:
        packages = " ".join(f"tesseract-ocr-{name.replace('_', '-')}" for name in missing)
        raise UsageError(
            f"OCR has no data for {', '.join(missing.values())}; run apt-get install {packages}, "
            f"or put {', '.join(f'{name}.traineddata' for name in missing)} in {data_folder()}"
        )
    return () if missing else tuple(names)


def how_to_enable(settings: PdfSettings) -> str:
    """Return what to do about a scan when `engine_languages` gives none."""
    if settings.ocr == "never":
        return "leave out --ocr never to read it"
    return f"to read it, {INSTALL}, then use --retry-errors"


def check(settings: PdfSettings) -> dict[str, str]:
    """Raise `UsageError` for a missing language, and return the version of the engine in use."""
    if not engine_languages(settings):
        return {}
    import tesserocr

    return {"tesseract": tesserocr.tesseract_version().split()[1]}


def _engine_name(tag: str) -> str:
    from langcodes import Language

    try:
        language = Language.get(tag)
        if language.is_valid() and language.language:
            name = language.to_alpha3()
            return _OWN_NAMES.get(f"{name}-{language.maximize().script}", name)
    except (ValueError, LookupError):
        pass
    raise UsageError(f"--ocr-languages takes BCP 47 tags, such as en,de or zh-Hans, not {tag!r}")
