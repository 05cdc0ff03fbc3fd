"""Lines that a site prints inside a document, and that change with the site and not with the terms."""

import re

from crawler.extraction.blocks import Block
from crawler.extraction.vocabulary import is_interface_label, opens_a_widget

_LONGEST_LINE = 160  # characters
_MOST_LINES = 30  # of a box of teasers or comments
_LARGEST_SHARE = 0.5  # of the text; what holds more is the document itself
_COUNTED = (
    r"(?:(?:post|page|total) )?(?:views|hits|visitors|likes|vistas|visitas|visto|visitantes|comments|comentarios)"
)
_COUNT = rf"(?:[\d.,]+k? {_COUNTED}|{_COUNTED}\W*[\d.,]+k?(?: veces)?|\d+ min\w*\.? (?:read|de lectura))"
_NETWORK = r"(?:facebook|twitter|x|whatsapp|linkedin|pinterest|telegram|instagram|e-?mail)"
_WHOLE_LINES = (
    # Counters and clocks
    rf"{_COUNT}(?:\W+{_COUNT})*",
    r"(?:tiempo de lectura|reading time).{1,15}|.{0,45}(?:found this helpful|les? pareció útil).{0,15}",
    r"(?:eres el |usted es el |you are )?(?:visitante|visitor) (?:n\w*\W*|#)[\d.,]+",
    r"(?:hoy es|today is) .{0,30}\d{4}|.{0,30}(?:termina en|ends in)\W*\d\d:\d\d:\d\d",
    r"(?:(?:uf|utm|d[oó]lar|euro)(?: hoy)?:? \$ ?[\d.,]+(?![\d.,])[ |·-]*){2,}",
    # What a server or a script leaves behind
    r"(?:page|página) (?:generated|rendered|generada) [ie]n .{1,25}|(?:request|trace|ray|build) id\W+[\w-]{6,}",
    r"(?:warning|notice|deprecated): .* on line \d+|mmmwwllii\S*|(?:word ){5,}word",
    r"(?:printed|impreso|retrieved) (?:on |el )?[\d/.:, -]{8,}(?:[ap]m)?",
    # Credits
    r"(?:written by|escrito por|publicado por|posted by) [\w.-]+(?: [\w.-]+){0,2}",
    r"(?:powered by|creado con|desarrollado por|con tecnología de) [\w.-]+(?: [\w.-]+)?",
    r"(?:this site is protected by|este sitio está protegido por) (?:re|h)captcha.*",
    r"[^.]{0,50}\.? ?\b20\d\d\W+(?:todos los derechos reservados|all rights reserved)",
    rf"(?:compart\w+|share)(?: en| on| this)?(?:\W*{_NETWORK})+",
)
_WHOLE_LINE = re.compile(rf"\A\W*+(?:{'|'.join(_WHOLE_LINES)})\W*+", re.I)
_POINTER = re.compile(
    r"\A\W*+(?:lee también|te puede interesar|read also|related|(?:previous|prior|past|archived) versions?"
    r"|versi[oó]n(?:es)? anterior(?:es)?|need help|still have questions|necesitas ayuda)[:?]",
    re.I,
)
_A_LABEL = 40  # characters outside its links; with more, a line says something of its own


def is_a_widget_line(block: Block) -> bool:
    text = block.text
    if len(text) > _LONGEST_LINE:
        return False
    if block.leads_away and len(text) - block.linked < _A_LABEL and _POINTER.match(text) and "@" not in text:
        return True
    return _WHOLE_LINE.fullmatch(text) is not None


def without_widget_boxes(blocks: list[Block]) -> list[Block]:
    """Drop teasers and comments, from their caption to the document's next heading."""
    kept: list[Block] = []
    position = 0
    while position < len(blocks):
        end = _end_of_box(blocks, position) if opens_a_widget(blocks[position].text) else position
        if end == position:
            kept.append(blocks[position])
        position = max(end, position + 1)
    return kept


def _end_of_box(blocks: list[Block], start: int) -> int:
    """Return where a box of teasers ends: at a heading, or at a second paragraph without a link before it."""
    end, after_link = start + 1, False
    for block in blocks[end : start + _MOST_LINES]:
        is_teaser = block.is_link or (block.leads_away and bool(block.level))
        if not (is_teaser or is_interface_label(block.text) or (after_link and not (block.level or block.emphasised))):
            break
        end, after_link = end + 1, is_teaser and not block.depth
    size = sum(block.prose for block in blocks[start:end])
    is_followed = end < len(blocks) and not (blocks[end].level or blocks[end].emphasised)
    if size and (is_followed or size > _LARGEST_SHARE * sum(block.prose for block in blocks)):
        return start + 1  # those paragraphs may be the document's own
    return end
