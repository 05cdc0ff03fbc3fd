"""Home pages of fictional sites."""


def page(body, title="Lanas Pidén", language="es", head=""):
    return f'<html lang="{language}"><head><title>{title}</title>{head}</head><body>{body}</body></html>'


def goods(price="${}.990", button="Agregar al carro", what="Chaleco de lana"):
    return "".join(f"<li>{what} {n} {price.format(n + 10)} <button>{button}</button></li>" for n in range(8))


def seller(title="Lanas Pidén", more=""):
    return page(f"{goods()}<footer>Despacho a todo Chile. Paga con Webpay. {more}</footer>", title)


def stories(more=""):
    return "".join(f"<article><h2>El concejo votó el plan del sector {n}</h2>{more}</article>" for n in range(9))
