// What the archive holds on the shop: its grade, and what changed last.

import { el, gradeBox, gradeName, serverLink, tag } from "./elements.js";
import { day, t } from "./strings.js";

export function history({ merchant, changes, more_changes: more }, name) {
  const { company, grade, status, watch, last_change: last, unlisted } = merchant;
  const failing = watch.outcome && watch.checked_at !== watch.read_at;
  return el(
    "section.archive",
    el("h2", t("inArchive")),
    gradeBox(
      grade,
      el("p.name", serverLink(`empresas/${company.slug}/`, company.name)),
      el("p", grade ? gradeName(grade, name) : name("status", status), "."),
      watch.read_at && el("p.meta", t("readOn", day(watch.read_at))),
      unlisted && el("p.meta", t("unlisted")),
      failing && el("p.meta", t("failing", name("outcomes", watch.outcome).toLowerCase())),
    ),
    last ? lastChange(last, changes, more, name) : watch.read_at && el("p.meta", t("noChange")),
  );
}

function lastChange(version, changes, more, name) {
  const [since, until] = [version.changed_after, version.fetched_at].map(day);
  const listed = (key, slugs) => slugs.length > 0 && el("p", t(key, slugs.map((slug) => name("categories", slug)).join(", ")));
  const side = (label, text) => text && [el("p.meta", t(label)), el(`blockquote.${label}`, text)];
  return [
    el("p", el("strong", t("lastChange")), " ", tag(name, "effects", version.effect)),
    el("p.meta", name("kinds", version.kind), ", ", since === until ? t("on", until) : t("between", since, until), "."),
    listed("gained", version.gained),
    listed("kept", version.kept),
    version.gained.length + version.kept.length > 0 && el("p.meta", t(version.confirmed ? "confirmed" : "unreviewed")),
    listed("lost", version.lost),
    el(
      "details",
      el("summary", t("whatChanged")),
      ...changes.map(({ kind, before, after }) =>
        el("div.change", tag(name, "changes", kind), side("before", before), side("after", after)),
      ),
      el("p", more > 0 && `${t("moreChanges", more)} `, serverLink(`cambios/${version.previous}/${version.id}/`, t("allChanges"))),
    ),
  ];
}
