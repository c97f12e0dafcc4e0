"""The language of a code listing, as highlighters name it in attributes."""

import re
from collections.abc import Mapping
from functools import lru_cache

from schemas.nodes import NodeTree

# Only these are believed where a name could mean something else: a bare class, or `lang`.
_KNOWN = frozenset(
    """ada apache asm awk bash bat c c# c++ clojure cmake cobol coffeescript console cpp cs csharp
    css csv cuda dart delphi diff django docker dockerfile elixir elm erlang fortran fsharp go
    golang gradle graphql groovy haskell hcl html http ini java javascript jinja js json jsx julia
    kotlin latex less lisp lua make makefile markdown matlab nginx nim objc objectivec ocaml pascal
    perl php powershell prolog protobuf py pycon python r ruby rust sass scala scheme scss sh shell
    solidity sql swift tcl terraform tex toml ts tsx typescript vb vbnet verilog vhdl vim vue xml
    yaml yml zig zsh""".split()
)
_ALIASES = {
    **dict.fromkeys(
        """none default auto undefined null nohighlight no-highlight unknown code source block line
        lines container wrapper height enabled generic""".split(),
        "",
    ),
    **dict.fromkeys(["plain", "plaintext", "txt"], "text"),
    **dict.fromkeys(["python3", "python2", "py3"], "python"),
    **dict.fromkeys(["shellscript", "bsh"], "bash"),
    "ipython3": "ipython",
    "jscript": "javascript",
    "markup": "html",
}
_NAME = r"([a-z][\w+#.-]{0,29})"
# A pattern for `class`, and whether what it finds on a listing itself needs no check.
_CLASSES = [
    (re.compile(rf"(?:^| )(?:language|lang|code-lang)-{_NAME}"), True),
    (re.compile(rf"(?:^| )(?:brush|lang): ?{_NAME}"), True),
    (re.compile(rf"(?:^| )highlight-(?:source-|text-){_NAME}"), False),
    (re.compile(rf"(?:^| )highlight-{_NAME} notranslate"), True),
    (
        re.compile(rf"(?:^| )(?:highlight|source|src|code|example|type|sp|sh|cm-s)[-_]{_NAME}"),
        False,
    ),
]
_ATTRIBUTES = """data-lang data-language data-code-language data-enlighter-language data-code-lang
data-tagsearch-lang language lang""".split()
# An import, a function's or class's name, `self`.
_PYTHON_TOKENS = frozenset(["kn", "nf", "nc", "bp"])
_DEEPEST_WRAPPER = 4
# An element with more nodes than this beside a listing is a part of the page, not its wrapper.
_MOST_BESIDE = 40


def code_language(tree: NodeTree, listing: int, is_listing: bool = True) -> str:
    """Return the language named on a listing, its `code` element or its wrappers, or "".

    Unless the element `is_listing` for certain, only the name of a known language is believed.
    """
    tags, ends, attributes = tree.tags, tree.ends, tree.attributes
    inner = range(listing + 1, min(listing + 5, ends[listing]))
    for node in (*(n for n in reversed(inner) if tags[n] in ("pre", "code")), listing):
        if language := _named(attributes[node], is_own=is_listing):
            return language
    node = listing
    for _ in range(_DEEPEST_WRAPPER):
        node = tree.parents[node]
        if node <= tree.body or (ends[node] - node) - (ends[listing] - listing) > _MOST_BESIDE:
            break
        if language := _named(attributes[node], is_own=False):
            return language
        # Sphinx reads any listing of no language as Python, and then names its tokens.
        if "highlight-default" in (attributes[node].get("class") or ""):
            tokens = {own.get("class") for own in attributes[listing : ends[listing]]}
            return "pycon" if "gp" in tokens else "python" if tokens & _PYTHON_TOKENS else ""
    return ""


def _named(attributes: Mapping[str, str | None], is_own: bool) -> str:
    if not attributes:
        return ""
    for key in _ATTRIBUTES:
        if key in attributes:
            name = (attributes[key] or "").strip().lower()
            is_sure = is_own and key != "lang" and re.fullmatch(_NAME, name) is not None
            if language := _checked(name, is_sure):
                return language
    return _in_class(attributes.get("class") or "", is_own)


@lru_cache(maxsize=1024)
def _in_class(classes: str, is_own: bool) -> str:
    classes = " ".join(classes.lower().split())
    for pattern, is_sure in _CLASSES:
        for name in pattern.findall(classes):
            # On a wrapper, "lang-de" may be the language of the prose.
            if language := _checked(name, is_sure and (is_own or len(name.split("-")[0]) > 2)):
                return language
    names = classes.split()
    if "sourcecode" in names and is_own and len(names) == 2:
        return _checked(names[1], is_sure=True)
    return next((name for name in names if name in _KNOWN and (is_own or len(name) > 2)), "")


def _checked(name: str, is_sure: bool) -> str:
    name = _ALIASES.get(name, name)
    return name if is_sure or name in _KNOWN else ""
