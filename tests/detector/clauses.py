"""A tiny labelled set, and clauses that are not in it."""

from domain.findings import LabelledClause

LIABILITY = [
    "La tienda no será responsable por ningún daño que sufra el cliente.",
    "En ningún caso seremos responsables por daños o pérdidas de cualquier tipo.",
    "El vendedor no responde por los daños que cause el producto.",
]
FORUM = [
    "Las partes se someten exclusivamente a los tribunales de Punta Arenas.",
    "Todo juicio se someterá a los tribunales de la ciudad de Arica.",
    "El cliente se somete a la competencia de los tribunales de Talca.",
]
FAIR = [
    "Despachamos los pedidos de lunes a viernes a todo el país.",
    "Puedes pagar con tarjeta de débito, de crédito o por transferencia.",
    "Te enviaremos un correo con el número de seguimiento de tu pedido.",
    "Nuestro local abre a las diez de la mañana y cierra a las siete.",
]
ROWS = [
    *(LabelledClause(text, ("liability-limit",)) for text in LIABILITY),
    *(LabelledClause(text, ("forum-choice",)) for text in FORUM),
    *map(LabelledClause, FAIR),
]
NEW_LIABILITY = "La empresa no será responsable por ningún daño o pérdida del cliente."
NEW_FORUM = "Las partes se someten a la competencia de los tribunales de la ciudad de Osorno."
NEW_FAIR = "Enviamos tu pedido por correo de lunes a viernes."
