"""A few model-written clauses, and a corpus of the 2025 paper's shape made from them."""

import hashlib
import json

from domain.findings import LabelledClause

SHOPS = ["Almendro", "Boldo", "Canelo", "Espino", "Litre", "Maitén", "Peumo", "Quillay", "Raulí", "Tamarugo"]
# By slug: the paper's group and label, and a wording.
KINDS = {
    "foreign-law": ("Illegal", "NA", "El contrato con {} se rige por las leyes extranjeras de Panamá."),
    "civil-liability": ("Illegal", "ILG CC RC", "{} queda liberada incluso de su dolo y culpa grave."),
    "liability-limit": ("Dark", "ltd", "{} no será responsable por ningún daño o perjuicio."),
    "unilateral-change": ("Dark", "cr", "{} podrá modificar estas condiciones en cualquier momento."),
    "indemnity": ("Gray", "des def", "Usted deberá defender e indemnizar a {} frente a terceros."),
    "data-sharing": ("Gray", "des inf", "{} cederá sus datos personales a otras empresas."),
}
FAIR = ["{} despacha los pedidos de lunes a viernes.", "{} acepta pagos con tarjeta de débito."]


def labelled(shops=SHOPS):
    wordings = [(wording, (slug,)) for slug, (_, _, wording) in KINDS.items()] + [(wording, ()) for wording in FAIR]
    return [
        LabelledClause(text.format(shop), slugs, shop, "model-written") for shop in shops for text, slugs in wordings
    ]


def write_corpus(folder):
    """Write the six files, and return their checksums. The last two shops are the test rows."""
    checksums = {}
    for group in ("Illegal", "Dark", "Gray"):
        for goal in ("detection", "classification"):
            lines = []
            for row in labelled():
                own_group, label, _ = KINDS[row.categories[0]] if row.categories else (None, "ok", None)
                if own_group == group or (goal == "detection" and not own_group):
                    label = "Cláusula abusiva" if goal == "detection" and own_group else label
                    split = (
                        "test" if row.merchant in SHOPS[-2:] else "validation" if row.merchant == SHOPS[0] else "train"
                    )
                    lines.append(json.dumps({"text": row.text, "human_readable_labels": [label], "split": split}))
            content = "\n".join([*lines, ""]).encode()
            (folder / goal).mkdir(parents=True, exist_ok=True)
            (folder / goal / f"{group}.jsonl").write_bytes(content)
            checksums[f"{goal}/{group}.jsonl"] = hashlib.sha256(content).hexdigest()
    return checksums
