"""The packages that only question answering needs."""

from importlib.util import find_spec

from schemas.errors import UsageError

SEARCH = ("bm25s", "Stemmer")
MODELS = ("torch", "transformers")


def require(*modules: str) -> None:
    """Say what to install if a module is missing. Imports nothing."""
    if missing := [name for name in modules if find_spec(name) is None]:
        advice = "in docbeam's folder, run pip install '.[qa]'"
        raise UsageError(f"{', '.join(missing)} not found; {advice}")
