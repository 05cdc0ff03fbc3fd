"""What a merchant sells, where that changes the law."""

from collections import Counter
from enum import StrEnum

from analysis.statute.phrases import Phrase
from domain.sectors import sector_key

# A trade is the document's own when this share of its clauses speak of it. A shop mentions cards and repairs too.
TELLING_SHARE = 0.12
# In a very short document, one mention proves nothing.
FEWEST_MENTIONS = 3


class Trade(StrEnum):
    GOODS = "goods"
    SERVICES = "services"  # and no goods to speak of
    PLATFORM = "platform"  # sells what others supply
    REPAIRS = "repairs"
    FLIGHTS = "flights"
    HIGHER_EDUCATION = "higher-education"
    UTILITIES = "utilities"  # and telecom
    PARKING = "parking"
    FINANCE = "finance"  # credit, cards and insurance
    INSURANCE = "insurance"
    FOOD = "food"  # and other perishables


WORDS = {
    Trade.GOODS: Phrase(
        "productos?(?! (?:financier|bancari|[yo] servicio)*)|articulos(?! \\d)|prendas?|mercaderias?|mercancias?",
        "stock|tallas?|despachos?|embalaje|empaque",
    ),
    Trade.SERVICES: Phrase("<named_services>|clinica|gimnasio|hotel|pacientes?|alumn[oa]s?|pasajer[oa]s?|huesped*"),
    Trade.PLATFORM: Phrase(
        "intermedia*|marketplace|organizador*|productoras?|promotor*|anfitrion*|vendedores|anunciantes|oferentes",
        "(?:los|un|al|del) (?:profesional|prestador|conductor|repartidor|distribuidor)*|proveedores (?:final|direct)*",
    ),
    Trade.REPAIRS: Phrase(
        "taller(?! de)|lavanderia|(?<!material y )(?<!materiales y )mano de obra|servicios? (?:de reparacion"
        "|defectuosos?)|(?:bien|equipo) reparado",
        "(?:trabajos?|reparacion*|arreglos?) (?:realizad|efectuad|defectuos|mal)*|orden de trabajo|articulo 41",
        "(?:garantiza*|garantia de) (?:el |nuestro )?servicio tecnico|(?:si|cuando) (?:la reparacion"
        "|el (?:trabajo|arreglo)) (?:present|fall|qued)*",
        "garantia (?:de|del|por|sobre) (?:l[ao]s? |el |nuestr[oa]s? )?(?:reparacion|instalacion|trabajo|arreglo)*",
        "garantia ~4 (?:sobre|por|de) (?:la|el|las|los) (?:reparacion|trabajo)*|<goods> reparad[oa]s? ~3 garantia",
        "(?:reparaciones|trabajos|instalacion*|arreglos) ~4 (?:tienen?|cuentan? con|incluyen?) ~4 garantia",
    ),
    Trade.FLIGHTS: Phrase("vuelos?|aerolineas?|aere[oa]s?|cabotaje|aeropuertos?|aeroportuari*|aeronautic*|avion"),
    Trade.HIGHER_EDUCATION: Phrase(
        "universidad*|instituto profesional|formacion tecnica|educacion superior|pregrado|arancel anual|3 ter",
        "(?:alumn|estudiante)* de primer ano",
    ),
    Trade.UTILITIES: Phrase(
        "suministro|telefonia|telecomunicacion*|banda ancha|fibra|cargo fijo|agua potable|energia electrica",
        "(?:servicio|plan)* de (?:internet|television|cable|luz|agua|gas)|roaming|decodificador*|senal",
    ),
    Trade.PARKING: Phrase("estacionamientos?|estacionad[oa]s?|parquimetros?|parking"),
    Trade.FINANCE: Phrase(
        "(?:el|al|del) (?:banco|emisor|credito|prestamo|mutuo)|cuenta (?:corriente|vista)|linea de credito|deudor*",
        "(?:productos?|servicios?) financier*|hipotec*|pagares?|cupo|avances? en efectivo|tarjetahabiente",
        "(?:el|al|del) asegurad(?:o|or)|(?:cerrar|cierre de) (?:la|su|tu) tarjeta|credito de consumo",
    ),
    Trade.INSURANCE: Phrase("(?:el|al|del) asegurad(?:o|or)|(?:suma|monto|capital) asegurad[oa]|(?<!materia )primas?"),
    Trade.FOOD: Phrase("<perishable>|pasteles|pasteleria|panaderia|ramos?|arreglos? floral*|sushi|pizzas?"),
}
ANY_SERVICE = Phrase("<services>")
TELLING = (*WORDS.values(), ANY_SERVICE)
_BY_SECTOR = {
    **dict.fromkeys(("electronics", "fashion", "home", "retail", "supermarket"), (Trade.GOODS,)),
    **dict.fromkeys(("education", "entertainment", "media", "software", "transport", "travel"), (Trade.SERVICES,)),
    "finance": (Trade.SERVICES, Trade.FINANCE),
    "insurance": (Trade.SERVICES, Trade.FINANCE, Trade.INSURANCE),
    "telecom": (Trade.SERVICES, Trade.UTILITIES),
    "utilities": (Trade.SERVICES, Trade.UTILITIES),
    "marketplace": (Trade.GOODS, Trade.PLATFORM),
    "food": (Trade.GOODS, Trade.FOOD),
}


def trades_of(mentions: Counter[Phrase], clauses: int, sector: str) -> frozenset[Trade]:
    """Return the merchant's trades, from its sector and from how many of its clauses hold each of `TELLING`."""
    least = max(FEWEST_MENTIONS, TELLING_SHARE * clauses)
    found = {trade for trade, words in WORDS.items() if mentions[words] >= least}
    found.update(_BY_SECTOR.get(sector_key(sector), ()))
    of_goods, of_services = mentions[WORDS[Trade.GOODS]], mentions[WORDS[Trade.SERVICES]]
    if of_goods < least / 2 <= mentions[ANY_SERVICE] / 2:
        found.add(Trade.SERVICES)
    # Where both are sold, the law of goods is the one that must not be missed.
    goods = Trade.GOODS in found and of_services <= 2 * of_goods
    return frozenset(found - {Trade.SERVICES if goods else Trade.GOODS})
