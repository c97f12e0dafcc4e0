"""Made-up tables of several genres, as rows of `Spec`."""

from dataclasses import dataclass
from random import Random

NOUNS = (
    "account activity agreement analysis area asset balance benefit capacity cell change charge "
    "community compound concentration contract control cost country customer data density design "
    "development disease education effect employee energy equipment expense exposure factor "
    "facility fund group growth health household income index infection interest inventory "
    "investment level liability loss management market material measure method model network "
    "operation outcome patient payment performance period plant policy population pressure price "
    "process product project property protein provision quality rate region reserve response "
    "revenue risk sample school score sector service soil species status strain supply surface "
    "system tax temperature treatment unit value volume water weight yield"
).split()
ADJECTIVES = (
    "accrued annual average basic clinical current daily deferred direct domestic early foreign "
    "general gross high initial local long-term low mean median national net other primary public "
    "regional relative rural secondary short-term social specific standard total urban"
).split()
LINKS = "of and for in with to from by on per after at or the".split()
NAMES = "Alder Birch Cedar Dunmore Elmwood Fairview Granite Harbor Ivory Juniper Kestrel".split()
JAPANESE = (
    "売上高 営業利益 経常利益 当期純利益 総資産 純資産 事業 部門 製品 地域 設備 投資 研究開発 費用 "
    "従業員 契約 期間 方法 結果 評価 対象 条件 温度 処理 性能 精度 件数 割合 平均 合計 国内 海外 "
    "サービス システム データ コスト リスク 管理 計画 実績 調査 報告 情報 施設 利用者 年度"
).split()
PARTICLES = "の を に は と で 及び による における".split()
GENRES = ("financial", "science", "science", "wordy", "wordy", "japanese", "slide", "matrix")


@dataclass
class Spec:
    text: str
    col_span: int = 1
    row_span: int = 1
    header: bool = False
    indent: int = 0
    total: bool = False
    ends_group: bool = False


def phrase(rng: Random, words: int, japanese: bool = False, case: str = "sentence") -> str:
    if japanese:
        parts = [rng.choice(JAPANESE) + rng.choice(PARTICLES) for _ in range(words // 2)]
        return "".join(parts) + rng.choice(JAPANESE)
    found = []
    while len(found) < words:
        if found:
            found[-1] += "," * (rng.random() < 0.08)
            found.append(rng.choice(LINKS))
        found += rng.choices(ADJECTIVES, k=words > 1 and rng.random() < 0.5)
        found += rng.choices([*NAMES, "2019", "DNA", "12"], k=words > 2 and rng.random() < 0.12)
        found += rng.choices(NOUNS, k=1 + (words > 1 and rng.random() < 0.3))
    if case == "title":
        found = [word if word in LINKS else word[0].upper() + word[1:] for word in found]
    text = " ".join(found)
    return text if case == "lower" else text[0].upper() + text[1:]


def prose(rng: Random, japanese: bool) -> str:
    end = "である。" if japanese else ". "
    return "".join(
        phrase(rng, rng.randint(8, 20), japanese) + end for _ in range(rng.randint(2, 6))
    )


def value_maker(rng: Random, japanese: bool):
    def decimal():
        return f"{rng.random() * scale:.{places}f}"

    scale, places = rng.choice([1, 10, 100, 1000]), rng.randint(1, 3)
    return rng.choice(
        [
            decimal,
            decimal,
            lambda: f"{rng.randint(0, scale * 50):,}",
            lambda: str(rng.randint(0, 99)),
            lambda: f"{rng.random() * 100:.1f}%",
            lambda: f"{decimal()} ± {decimal()}",
            lambda: f"{rng.randint(1, 400)} ({rng.random() * 100:.1f})",
            lambda: f"{decimal()} ({decimal()}–{decimal()})",
            lambda: rng.choice(["<0.001", "0.04", "NS", f"−{decimal()}", "–"]),
            lambda: rng.choice(["有", "無", "○"] if japanese else ["Yes", "No", "n/a"]),
        ]
    )


def text_maker(rng: Random, japanese: bool, longest: int):
    case = rng.choice(["sentence"] * 4 + ["title", "lower"])
    stop = rng.choice(["", "", "。" if japanese else "."]) if longest > 6 else ""

    def words():
        unit = f" ({rng.choice(['%', 'kg', 'n = 24', 'USD', 'years'])})" * (rng.random() < 0.12)
        return phrase(rng, rng.randint(1, longest), japanese, case) + unit + stop

    def bullets():
        return "\n".join("• " + words() for _ in range(rng.randint(1, 3)))

    def listing():
        return "\n".join(f"{words()} ({rng.random() * 50:.1f}%)" for _ in range(rng.randint(1, 3)))

    def sentences():
        return " ".join(words() for _ in range(rng.randint(1, 2)))

    def citation():
        return f"{rng.choice(NAMES)} et al., {rng.randint(1990, 2024)} [{rng.randint(1, 90)}]"

    def code():
        return f"{rng.choice(NAMES)[:3].upper()}-{rng.randint(1, 9999)}"

    return rng.choice(
        [words] * 6 + ([bullets, sentences, listing] if longest > 6 else [citation, code])
    )


def header_rows(rng: Random, stubs: int, width: int, japanese: bool) -> list[list[Spec]]:
    name = text_maker(rng, japanese, rng.choice([1, 2, 4, 5]))
    corner = [phrase(rng, 1, japanese) * (rng.random() < 0.8) for _ in range(stubs)]
    group = rng.choice([2, 2, 3])
    if width < 2 * group or rng.random() < 0.5:
        return [[Spec(text, header=True) for text in corner + [name() for _ in range(width)]]]
    members = [phrase(rng, rng.randint(1, 2), japanese) for _ in range(group)]
    top = [Spec(text, row_span=2, header=True) for text in corner]
    top += [Spec(name(), group, header=True) for _ in range(width // group)]
    top += [Spec(name(), row_span=2, header=True) for _ in range(width % group)]
    return [top, [Spec(text, header=True) for text in members * (width // group)]]


def financial(rng: Random) -> list[list[Spec]]:
    width, year = rng.randint(2, 4), rng.randint(2005, 2025)
    rows = [[Spec("", header=True), *(Spec(str(year - i), header=True) for i in range(width))]]
    if rng.random() < 0.5:
        rows.insert(0, [Spec("", header=True), Spec("Year ended December 31,", width, header=True)])

    def amounts(sign: str, total: bool = False):
        forms = ["{}"] * 6 + ["({})", "—"]
        texts = [rng.choice(forms).format(f"{rng.randint(1, 99999):,}") for _ in range(width)]
        return [Spec(sign + text, total=total) for text in texts]

    for _ in range(rng.randint(1, 4)):
        rows.append([Spec(phrase(rng, 2) + rng.choice([":", ""]))])
        for item in range(rng.randint(2, 6)):
            label = Spec(phrase(rng, rng.choice([2, 3, 4, 5, 14])), indent=1)
            rows.append([label, *amounts("$ " * (item == 0))])
        rows.append([Spec("Total " + phrase(rng, 2, case="lower"), indent=2), *amounts("", True)])
    return rows


def matrix(rng: Random) -> list[list[Spec]]:
    """A long, wide and sparse table of marks or small numbers."""
    width, numbered, density = rng.randint(3, 9), rng.random() < 0.5, rng.choice([0.2, 0.5, 0.9])
    marks = rng.choice(
        [["+"], ["+", "−", "++"], ["x"], ["●", "○"], ["1", "2", "0", "12"], ["a", "b", "nd"]]
    )
    label, cited = text_maker(rng, False, rng.choice([1, 2, 3])), rng.random() < 0.5
    rows = [[Spec(phrase(rng, 1), header=True) for _ in range(numbered + 1 + width + cited)]]
    for number in range(1, rng.randint(8, 35)):
        texts = [str(number)] * numbered + [label()]
        texts += [rng.choice(marks) * (rng.random() < density) for _ in range(width)]
        texts += [str(sorted(rng.sample(range(1, 300), rng.choice([1, 1, 2, 5]))))] * cited
        rows.append([Spec(text) for text in texts])
    return rows


def column_maker(rng: Random, genre: str, wordy: bool):
    if rng.random() >= (0.8 if wordy else 0.08):
        return value_maker(rng, genre == "japanese")
    longest = rng.choice([2, 4, 8, 8, 18] if genre != "slide" else [2, 5])
    return text_maker(rng, genre == "japanese", longest)


def made_up_table(rng: Random, genre: str) -> list[list[Spec]]:
    if genre in ("financial", "matrix"):
        return financial(rng) if genre == "financial" else matrix(rng)
    japanese = genre == "japanese"
    wordy = genre == "wordy" or (genre != "science" and rng.random() < 0.5)
    width = rng.randint(1, 4) if wordy or genre == "slide" else rng.randint(2, 7)
    makers = [column_maker(rng, genre, wordy) for _ in range(width)]
    label = text_maker(rng, japanese, rng.choice([1, 2, 4, 7]))
    grouping = rng.choice(["none", "none", "none", "sections", "spans", "blanks"])
    stubs = 1 + (grouping in ("spans", "blanks"))
    rows = header_rows(rng, stubs, width, japanese)
    section_span = rng.choice([1, width + 1])
    missing = rng.choice([0, 0, 0, 0.1, 0.3])
    for _ in range(rng.randint(1, 2) if genre == "slide" else rng.randint(2, 4)):
        count = rng.randint(2, 3 if wordy else 5)
        if grouping == "sections":
            rows.append([Spec(label(), section_span)])
        for index in range(count):
            row = [Spec(label(), indent=grouping == "sections")]
            row += [Spec(make() * (rng.random() >= missing)) for make in makers]
            if grouping == "blanks" or (grouping == "spans" and not index):
                text = phrase(rng, rng.randint(1, 3), japanese) * (not index)
                row.insert(0, Spec(text, row_span=count if grouping == "spans" else 1))
            row[-1].ends_group = index == count - 1
            rows.append(row)
    return rows
