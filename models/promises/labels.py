"""The labels of LABELS.md. crates/rules/src/translate/promises/labels.rs has the same order."""

import re

KINDS = """keeps-this keeps-argument immutable copy copies-argument view unmodifiable ascending descending distinct
    not-empty range at-most same-length equivalent undoes undone-by idempotent symmetric no-effect empties example
    """.split()
ENDINGS = ["if", "loose"]
ALL = KINDS + ENDINGS


def targets(label: str) -> list[float]:
    """A sentence without a promise is neither conditional nor firm, so its endings count neither way."""
    words = [] if label == "-" else label.split()
    if unknown := set(words) - set(ALL):
        raise ValueError(f"unknown labels: {unknown}")
    return [float(name in words) if words or name in KINDS else -1.0 for name in ALL]


# Few sentences of real libraries make a promise, and hardly any does without one of these. They only label what nobody
# has read: the model never sees them, and learns other wordings from the labelled sentences.
KEEPS = (
    r"(not|n't|never|without|no|neither)\b.{0,50}(modif|chang|alter|mutat|affect|touch|effect|writ)"
    r"|un(chang|modif|alter|affect|touch)|intact|immutab|read.only|preserv|\balone"
)
SIGNS = {
    "keeps-this": KEEPS,
    "keeps-argument": KEEPS,
    "immutable": r"immutab|(not|never) (be )?(chang|modif)",
    "copy": r"cop(y|ie)|clon|snapshot|independ|not backed|fresh|duplicat|\bnew(ly)? (\S+ ){0,2}(list|arr|set|map|coll)",
    "copies-argument": r"cop(y|ie)|clon",
    "view": r"\bview|\blive|(?<!not )back(ed|ing)|reflect|\bshar",
    "unmodifiable": r"unmodif|immutab|read.?only|not (be )?modif",
    "ascending": r"sort|ascend|increas|alphabet|natural|lexico",
    "descending": r"descend|decreas|reverse",
    "distinct": r"distinct|duplicate|unique|once",
    "not-empty": r"(non|not|never|nor)\b.{0,20}empty|nonempty|at least",
    "range": r"between|range|\d.{0,15}\d|(non.?|never |not |always )(negative|positive)|positive|[<>]|at (most|least)",
    "at-most": r"max|at most|(more|longer|greater) than|limit|up to",
    "same-length": r"same (len|size|num|dim)|exactly|as (many|long)|(length|size) (of|is|equal)",
    "equivalent": (
        r"equiv|equal|same|short|alias|synon|identic|\blike|conven|deleg|^call|^invok|as if|\bas\b|instead|replac"
        r"|\buse\b|renam|wrap|forward|implementation"
    ),
    "undoes": r"inver|revers|undo|oppos|counterpart|\bback|(produc|generat|creat|writt|return|encod)\w+ by|restor",
    "undone-by": r"inver|revers|undo|oppos|counterpart|\bback|can be|suitable|compatible|restor",
    "idempotent": r"idempot|twice|again|repeat|multiple times|more than once|subsequent|already",
    "symmetric": r"commut|symmetr|swap|interchang|order\b.{0,40}(matter|relevant|import)",
    "no-effect": r"nothing|no.?op|no effect|ignor|unchanged|no action",
    "empties": r"empt|clear|(remov|delet|discard)\w* (all|every)|reset",
    "example": r"example|e\.g|instance\b|\w\(.*[\d\"].*\)|:$",
}
PATTERNS = [re.compile(SIGNS[kind], re.IGNORECASE) for kind in KINDS]


def presumed(text: str) -> list[float]:
    """For a sentence without a label: it makes none of the promises of which it shows no sign."""
    return [-1.0 if pattern.search(text) else 0.0 for pattern in PATTERNS] + [-1.0] * len(ENDINGS)
