"""The terms of a fictional shop, and the pages and files that hold them."""

import io
import zipfile

from crawler.extraction import extract
from domain.documents import Page

INTRO = "Estos términos regulan las compras en Tienda Copihue. Al comprar, el cliente acepta cada una de sus reglas."
SECTIONS = [
    ("Precios", "Los precios incluyen IVA y la tienda se reserva el derecho de corregirlos antes del pedido."),
    ("Despacho", "El despacho demora hasta 5 días hábiles, y el plazo corre desde que se confirma el pago del pedido."),
    ("Garantía", "El consumidor podrá pedir la devolución de un producto fallado dentro de 6 meses desde su entrega."),
    ("Responsabilidad", "La tienda será responsable de la mercadería hasta que llegue al domicilio del comprador."),
    ("Ley aplicable", "Rige la Ley 19.496, y conocerán de todo conflicto los tribunales que el consumidor elija."),
]  # fmt: skip
TEXTS = [INTRO, *(text for _, text in SECTIONS)]
MENU = "".join(f'<li><a href="/c/{name}">{name}</a></li>' for name in ("Ropa", "Hogar", "Niños", "Ofertas", "Blog"))


def sections(template="<h2>{title}</h2><p>{text}</p>"):
    return "".join(template.format(n=n, title=title, text=text) for n, (title, text) in enumerate(SECTIONS, 1))


TERMS = f"<h1>Términos y condiciones</h1><p>{INTRO}</p>{sections()}"


def shop(content=TERMS, before="", after="", title="Tienda Copihue"):
    return (
        f"<!doctype html><html><head><title>{title}</title><script>var a = 1;</script></head><body>{before}"
        f'<div class="top"><ul>{MENU}</ul></div><div class="page">{content}</div>'
        f'<div class="bottom"><ul>{MENU}</ul><p>Somos una tienda familiar del sur, con mucho cariño.</p></div>'
        f"{after}</body></html>"
    )


def page(body, url="https://copihue.example/terminos", content_type=""):
    return Page(url, body.encode() if isinstance(body, str) else body, content_type)


def read(body, name="https://copihue.example/terminos", **options):
    return extract([page(body, name)], **options)


def texts(extraction):
    return [clause.text for clause in extraction.clauses]


def pdf(pages):
    """A PDF with each page's lines in Helvetica."""
    kids = b" ".join(b"%d 0 R" % (4 + 2 * n) for n in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count %d/Kids[%b]>>" % (len(pages), kids),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for lines in pages:
        shown = b" ".join(b"<%b> Tj T*" % line.encode("cp1252").hex().encode() for line in lines)
        stream = b"BT /F1 10 Tf 14 TL 50 750 Td %b ET" % shown
        frame = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F1 3 0 R>>>>/Contents %d 0 R>>"
        objects += [frame % (len(objects) + 2), b"<</Length %d>>\nstream\n%b\nendstream" % (len(stream), stream)]
    body, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    size = len(objects) + 1
    return body + b"xref\n0 %d\n%btrailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF" % (
        size,
        table,
        size,
        len(body),
    )


def docx(content, footnotes=""):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "word/document.xml", f'<w:document xmlns:w="{namespace}"><w:body>{content}</w:body></w:document>'
        )
        if footnotes:
            archive.writestr("word/footnotes.xml", f'<w:footnotes xmlns:w="{namespace}">{footnotes}</w:footnotes>')
    return file.getvalue()
