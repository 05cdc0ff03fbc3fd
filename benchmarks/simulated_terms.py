"""Real-sized terms for the simulated shops: a few templates, with each paragraph made one shop's own by its name."""

import random
from collections import defaultdict
from collections.abc import Sequence
from html import escape
from pathlib import Path

from analysis.examples import builtin_examples
from benchmarks.simulated_pages import shop_name
from storage.bulk import batches

TEMPLATES = 36
CHARACTERS = (3000, 22_000)  # 76 real Chilean terms have 12,600 on average, and four in five have 2,200 to 26,000
ABUSIVE_SHARE = 0.05  # of examples, which gives about five in a document, as real ones have
EXAMPLES_A_PARAGRAPH = 3  # a real clause has about 430 characters, and an example 130
# Each section's heading, and the topics of the examples that it draws on.
_SECTIONS = {
    "Aspectos generales": ("about-the-shop", "boilerplate", "acceptance"),
    "Registro y uso del sitio": ("accounts", "house-rules", "licences"),
    "Compras y medios de pago": ("buying", "orders", "long-everyday"),
    "Entrega de los productos": ("delivery", "carriage"),
    "Retracto y devoluciones": ("withdrawal", "refunds", "long-returns"),
    "Garantía": ("guarantee", "faulty-goods", "remedies"),
    "Responsabilidad": ("liability", "disclaimers", "long-liability"),
    "Datos personales": ("privacy", "personal-data"),
    "Modificaciones y término": ("changes", "termination", "long-contract"),
    "Reclamos y tribunales": ("complaints", "disputes", "paragraphs"),
}
_OWN = (
    "<h2>Identificación y despacho</h2><p>Este sitio es operado por {name} SpA, y estos términos y condiciones rigen "
    "toda compra hecha en él.</p><p>{name} entregará los productos en un plazo de {days} días hábiles desde la "
    "confirmación del pago.</p>"
)


def model_written() -> list[list[str]]:
    """Templates drawn from the project's examples, as lines. A heading starts with `# `."""
    dice, by_topic = random.Random(0), defaultdict(list)
    for example in builtin_examples():
        by_topic[str(example.merchant).partition("/")[0], bool(example.categories)].append(example.text)
    templates, (shortest, longest) = [], CHARACTERS
    for number in range(TEMPLATES):
        sections: dict[str, dict[str, None]] = {heading: {} for heading in _SECTIONS}
        room = shortest + (longest - shortest) * number // (TEMPLATES - 1)
        while room > 0:
            heading, abusive = dice.choice(list(_SECTIONS)), dice.random() < ABUSIVE_SHARE
            text = dice.choice([text for topic in _SECTIONS[heading] for text in by_topic[topic, abusive]])
            room -= 0 if text in sections[heading] else len(text)
            sections[heading][text] = None
        lines = []
        for heading, texts in sections.items():
            lines += [f"# {heading}", *map(" ".join, batches(texts, EXAMPLES_A_PARAGRAPH))] if texts else []
        templates.append(lines)
    return templates


def from_folder(folder: Path) -> list[list[str]]:
    """Templates from `.txt` files that hold a paragraph a line."""
    files = sorted(folder.glob("*.txt"))
    if not files:
        raise SystemExit(f"{folder} has no .txt file")
    return [[line for line in file.read_text("utf-8").split("\n") if line.strip()] for file in files]


def terms_of(templates: Sequence[Sequence[str]], shop: int, revision: int) -> bytes:
    """A revision rewords one clause."""
    name = shop_name(shop)
    blocks = (
        f"<h2>{escape(line[2:])}</h2>" if line.startswith("# ") else f"<p>{escape(line.rstrip('.'))} ({name}).</p>"
        for line in templates[shop % len(templates)]
    )
    return (_OWN.format(name=name, days=5 + revision) + "".join(blocks)).encode()
