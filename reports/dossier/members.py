"""The names of a dossier's files."""

REPORT = "informe.pdf"
LETTER = "carta-a-la-empresa.docx"
COMPLAINT = "denuncia-al-sernac.docx"
DATA = "expediente.json"
GUIDE = "LEEME.txt"
SUMS = "SHA256SUMS"  # as `sha256sum -c` reads it; its own hash is the dossier's fingerprint
PAGES = "paginas"
ALWAYS = (REPORT, LETTER, COMPLAINT, DATA, GUIDE)
