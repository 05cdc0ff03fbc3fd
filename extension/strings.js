// The panel's own words, as [Spanish, English]. Categories, reasons and the like come from the server in both.

const STRINGS = {
  otherLanguage: ["English", "Español"],
  disclaimer: [
    "Los hallazgos son automáticos y pueden estar equivocados: solo un tribunal puede declarar abusiva una cláusula. Esto no es asesoría legal.",
    "Findings are automatic and may be wrong: only a court can declare a clause abusive. This is not legal advice.",
  ],
  reading: ["Leyendo la página…", "Reading the page…"],
  analysing: ["Analizando: {} de {} cláusulas…", "Analysing: {} of {} clauses…"],
  again: ["Analizar de nuevo", "Analyse again"],
  analyse: ["Analizar esta página", "Analyse this page"],
  retry: ["Reintentar", "Try again"],

  clickIcon: [
    "Haz clic en el ícono de Letra Chica, en la barra del navegador, para analizar esta página.",
    "Click the Letra Chica icon in the browser's toolbar to analyse this page.",
  ],
  unreadablePage: [
    "El navegador no deja leer esta página. Abre la de una tienda y vuelve a hacer clic en el ícono.",
    "The browser does not let us read this page. Open a shop's page and click the icon again.",
  ],
  uploadInstead: [
    "No podemos leer un PDF ni un archivo local desde la pestaña. Súbelo a tu servidor.",
    "We cannot read a PDF or a local file from its tab. Upload it to your server.",
  ],
  upload: ["Subir un archivo", "Upload a file"],
  pageChanged: ["Cambiaste de página, y esta no la hemos leído.", "You are on another page, which we have not read."],
  serverOffTitle: ["Tu servidor no responde", "Your server does not answer"],
  serverOff: ["Para iniciarlo, abre una terminal y ejecuta:", "To start it, open a terminal and run:"],
  otherAddress: [
    "Lo buscamos en {}. Si usa otra dirección, ejecuta esto y recarga la extensión:",
    "We looked for it at {}. If it has another address, run this and reload the extension:",
  ],
  refused: ["El servidor no aceptó la solicitud.", "The server did not accept the request."],
  cutOff: ["El análisis se interrumpió antes de terminar.", "The analysis broke off before its end."],

  grade: ["Nota {}", "Grade {}"],
  provisional: ["nota provisional", "provisional grade"],
  noGrade: ["Sin nota", "No grade"],
  scale: [
    "De A (mejor) a E (peor), solo con hallazgos probables.",
    "From A (best) to E (worst), on likely findings only.",
  ],
  noCertificate: [
    "No es un certificado: el análisis puede pasar por alto cláusulas abusivas.",
    "This is no certificate: the analysis may miss abusive clauses.",
  ],
  notTerms: ["Esta página no parece ser la de los términos", "This page does not read as the terms"],
  termsAt: ["Los términos y condiciones parecen estar aquí:", "The terms and conditions seem to be here:"],
  follow: ["Abrir y analizar los términos", "Open and analyse the terms"],
  noLink: ["Tampoco encontramos en ella un enlace a los términos.", "Nor did we find a link to the terms on it."],
  anyway: ["Analizar esta página de todos modos", "Analyse this page anyway"],

  marked: ["Marcamos {} de {} cláusulas", "We marked {} of {} clauses"],
  noFindings: ["No hay hallazgos en estas {} cláusulas.", "There are no findings in these {} clauses."],
  potentially: ["Potencialmente abusiva.", "Potentially abusive."],
  confidence: ["Confianza:\u00a0{}\u00a0%", "Confidence:\u00a0{}%"],
  reveal: ["Ver en la página", "Show on the page"],
  hidden: ["Está en una sección cerrada de la página; ábrela.", "It is in a closed section of the page; open it."],
  gone: ["No pudimos ubicarla en la página.", "We could not find it on the page."],
  similar: ["Cláusulas parecidas", "Similar clauses"],
  modelWritten: ["Ejemplos escritos por un modelo, no por esta empresa.", "Examples written by a model, not by this company."],
  formal: ["Requisitos de forma", "Formal checks"],

  inArchive: ["En tu archivo", "In your archive"],
  readOn: ["Según la lectura del {}.", "As read on {}."],
  failing: ["El último intento de leerla falló: {}.", "The last attempt to read it failed: {}."],
  unlisted: ["Ya no seguimos a esta empresa.", "We no longer watch this company."],
  lastChange: ["Último cambio", "Last change"],
  noChange: ["No hemos visto cambios en sus términos.", "We have seen no change in its terms."],
  between: ["entre el {} y el {}", "between {} and {}"],
  on: ["el {}", "on {}"],
  gained: ["Texto nuevo, potencialmente abusivo: {}.", "New wording, potentially abusive: {}."],
  kept: ["La cláusula mantiene este hallazgo: {}.", "The clause keeps this finding: {}."],
  lost: ["Quitó un texto potencialmente abusivo: {}.", "It took out potentially abusive wording: {}."],
  confirmed: ["Confirmado por una persona.", "Confirmed by a person."],
  unreviewed: ["Sin revisión humana.", "Not reviewed by a person."],
  before: ["Antes", "Before"],
  after: ["Ahora", "Now"],
  whatChanged: ["Ver el texto que cambió", "See the text that changed"],
  allChanges: ["Ver todas las diferencias", "See all the differences"],
  moreChanges: ["Otros cambios: {}.", "Further changes: {}."],
};

export const language = () => localStorage.language ?? "es";
export const switchLanguage = () => (localStorage.language = pick("en", "es"));
export const pick = (spanish, english) => (language() === "es" ? spanish : english);
export const t = (name, ...values) => pick(...STRINGS[name]).replace(/\{\}/g, () => values.shift());

export const day = (moment) =>
  new Date(moment).toLocaleDateString(pick("es-CL", "en-GB"), { dateStyle: "long", timeZone: "America/Santiago" });
