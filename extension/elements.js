// Building the panel. A string only ever becomes a text node, so a shop's words cannot become markup.

import { SERVER } from "./server.js";
import { pick, t } from "./strings.js";

/** `el("p.meta", "words", child)`. Children that are null, false or "" are left out. */
export function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.flat(2).filter(Boolean));
  return element;
}

export const button = (name, text, onclick) => Object.assign(el(name, text), { onclick });
export const link = (href, text) => Object.assign(el("a", text), { href, target: "_blank", rel: "noreferrer" });
export const serverLink = (path, text) => link(`${SERVER}/${pick("", "en/")}${path}`, text);
export const sentence = (notice) => pick(notice.spanish, notice.english);

/** Looks a code up in the names that came with a result. */
export const namer = (result) => (group, code) => pick(...(result.names[group][code] ?? [code, code]));
export const tag = (name, group, code) => el(`span.tag.${code}`, name(group, code));

export const gradeName = (grade, name) => name("grades", grade.letter) + (grade.provisional ? ` (${t("provisional")})` : "");

export function gradeBox(grade, ...children) {
  const badge = el(`span.grade.grade-${grade?.letter ?? "none"}`, grade?.letter ?? "?");
  Object.assign(badge, { role: "img", ariaLabel: grade ? t("grade", grade.letter) : t("noGrade") });
  return el("div.verdict", badge, el("div", ...children));
}
