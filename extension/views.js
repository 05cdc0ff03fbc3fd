// Each state of the panel, as a list of elements.

import { button, el, gradeBox, gradeName, link, namer, sentence, serverLink, tag } from "./elements.js";
import { history } from "./history.js";
import { SERVER } from "./server.js";
import { pick, t } from "./strings.js";

export const invitation = (code) => [el("p.lead", t(code))];

export function progress(step) {
  const bar = Object.assign(el("progress"), step && { max: step.total, value: step.done });
  return [el("label.lead", step ? t("analysing", step.done, step.total) : t("reading"), bar)];
}

export function failure({ code, notice }, actions) {
  const alert = (...children) => Object.assign(el("div.problem", ...children), { role: "alert" });
  const retry = button("button.again", t(code === "pageChanged" ? "analyse" : "retry"), actions.again);
  if (code === "serverOff") {
    const { hostname, port } = new URL(SERVER);
    const flag = ["127.0.0.1", "localhost"].includes(hostname) && port && port !== "8000" ? ` --port ${port}` : "";
    return [
      alert(el("h2", t("serverOffTitle")), el("p", t(code)), el("pre", `letrachica serve${flag}`)),
      el("p", retry),
      el("p.meta", t("otherAddress", SERVER)),
      el("pre", "letrachica extension --server URL"),
    ];
  }
  const onward = { uploadInstead: serverLink("analizar/", t("upload")), clickIcon: "", unreadablePage: "" }[code] ?? retry;
  return [alert(el("p.lead", notice ? sentence(notice) : t(code))), el("p", onward)];
}

/** `found` holds the positions of the clauses that are highlighted on the page. */
export function result(data, found, actions) {
  const name = namer(data), analysed = data.text.clauses.length > 0;
  return [
    analysed ? verdict(data, name) : el("h2.first", t("notTerms")),
    data.terms_url ? offer(data.terms_url, actions) : !analysed && el("p", t("noLink")),
    data.archive && history(data.archive, name),
    analysed && clauses(data, found, name, actions),
    data.text.formal_checks.length > 0 && formal(data.text.formal_checks, name),
    analysed || data.standing === "empty"
      ? el("p.last", button("button.link.again", t("again"), actions.again))
      : el("p.last", button("button.link.anyway", t("anyway"), actions.anyway)),
  ];
}

function verdict({ title, grade, standing, notice }, name) {
  return el(
    "section.checked",
    el("p.kicker", title),
    gradeBox(
      grade,
      el("p.name", grade ? gradeName(grade, name) : t("noGrade")),
      el("p.meta", grade ? t(grade.points ? "scale" : "noCertificate") : `${name("status", standing)}.`),
    ),
    notice && el("p.notice", sentence(notice)),
  );
}

function offer(url, actions) {
  const follow = button("button.follow", t("follow"), () => actions.follow(url));
  return /^https?:/.test(url) && el("section.offer", el("p", t("termsAt")), el("p.address", url), el("p", follow));
}

function clauses(data, found, name, actions) {
  const all = data.text.clauses, flagged = all.filter((clause) => clause.findings.length);
  if (!flagged.length) return data.grade && el("p", t("noFindings", all.length));
  flagged.sort((one, other) => other.findings[0].counted - one.findings[0].counted);
  const cards = flagged.map((clause) => card(clause, found.has(clause.position), data, name, actions));
  return el("section", el("h2", t("marked", flagged.length, all.length)), cards);
}

function card(clause, isOnPage, data, name, actions) {
  const passages = [...new Set(clause.findings.map((finding) => finding.evidence || clause.text))];
  const status = Object.assign(el("p.meta.where", !isOnPage && t("gone")), { role: "status" });
  const place = [...clause.heading.slice(-1), clause.number].filter(Boolean).join(" · ");
  const element = el(
    "article.card",
    place && el("p.meta", place),
    passages.map((passage) => Object.assign(el("blockquote", passage), { lang: data.language })),
    isOnPage && el("p", el("button.link.reveal", t("reveal"))),
    status,
    clause.findings.map((each) => finding(each, data.laws[each.article], name)),
  );
  // The whole card takes the click; the button is there for the keyboard.
  element.addEventListener("click", async ({ target }) => {
    if (!isOnPage || target.closest("a, details")) return;
    document.querySelector(".card[aria-current]")?.removeAttribute("aria-current");
    element.ariaCurrent = "true";
    const outcome = await actions.reveal(clause.position);
    status.textContent = outcome === "shown" ? "" : t(outcome);
  });
  return element;
}

function finding({ tier, category, reason_es, reason_en, article, confidence, similar }, law, name) {
  const sources = new Set(similar.map(({ source }) => (source === "model-written" ? t("modelWritten") : source)));
  return el(
    `div.finding.${tier}`,
    el("p", tag(name, "tiers", tier), " ", el("strong", name("categories", category))),
    el("p", t("potentially"), " ", pick(reason_es, reason_en)),
    el("p.meta", link(law, article), " · ", t("confidence", Math.min(99, Math.round(100 * confidence)))),
    similar.length > 0 &&
      el(
        "details",
        el("summary", t("similar")),
        similar.map((example) => el("blockquote", example.text)),
        el("p.meta", [...sources].join(" · ")),
      ),
  );
}

function formal(checks, name) {
  const row = (check) => {
    const outcome = check.hint_only && check.result === "fail" ? "hint" : check.result;
    return el("p", tag(name, "results", outcome), " ", sentence(check), " ", el("span.meta", check.article));
  };
  return el("details.formal", el("summary", t("formal")), checks.map(row));
}
