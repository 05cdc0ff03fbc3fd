from domain.documents import Page

HOME = "https://www.almacen.example/"


def link(href, text):
    return f'<a href="{href}">{text}</a>'


def home(*footer, main="", head="", url=HOME, encoding="utf-8"):
    markup = f"<html><head>{head}</head><body><main>{main}</main><footer>{''.join(footer)}</footer></body></html>"
    return Page(url, markup.encode(encoding))
