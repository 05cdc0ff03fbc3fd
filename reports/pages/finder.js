// Finds a company in the static site, however its name is typed. The names load when the box is first used.
"use strict";

const SHOWN = 8;
const LEAST_LIKENESS = 0.6;
const form = document.querySelector("form[data-names]");
const box = form.querySelector("input");
const list = form.querySelector("ul");
let merchants = null;

const letters = (text) => text.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const host = (text) => text.trim().toLowerCase().replace(/^(https?:\/\/)?(www\.)?/, "").split("/")[0];
const pairs = (text) => Array.from(text.slice(1), (letter, place) => text[place] + letter);

function likeness(typed, typedPairs, name) {
  if (name.includes(typed)) return (name.startsWith(typed) ? 2 : 1) + typed.length / name.length;
  const shared = typedPairs.filter((pair) => name.includes(pair)).length;
  const whole = (2 * shared) / (typedPairs.length + name.length - 1);
  return typedPairs.length > 4 ? Math.max(whole, (0.8 * shared) / typedPairs.length) : whole;
}

function show() {
  if (!merchants) return;
  const typed = letters(box.value), typedPairs = pairs(typed), address = host(box.value);
  const found = (typed ? merchants : [])
    .map((each) => [each.host === address ? 4 : likeness(typed, typedPairs, each.letters), each])
    .filter(([score]) => score >= LEAST_LIKENESS)
    .sort(([one], [other]) => other - one);
  list.replaceChildren(...found.slice(0, SHOWN).map(([, each]) => {
    const item = document.createElement("li"), link = item.appendChild(document.createElement("a"));
    link.href = form.dataset.page.replace("SLUG", encodeURIComponent(each.slug));
    link.textContent = each.name;
    return item;
  }));
  form.querySelector("[role=status]").hidden = !typed || found.length > 0;
}

box.addEventListener("focus", () => {
  const script = Object.assign(document.createElement("script"), { src: form.dataset.names });
  script.onload = () => {
    merchants = self.merchants.map(([slug, name, url]) => ({ slug, name, letters: letters(name), host: host(url) }));
    show();
  };
  document.head.append(script);
}, { once: true });
box.addEventListener("input", show);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  list.querySelector("a")?.[list.children.length === 1 ? "click" : "focus"]();
});
form.hidden = false;
