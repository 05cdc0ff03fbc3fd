// The panel of one tab: what happens on each click. How it looks is in views.js.

import { check, Failure } from "./server.js";
import { language, switchLanguage, t } from "./strings.js";
import * as views from "./views.js";

const FOLLOW_MS = 15_000; // a link that only downloads a file loads no page, and the next one was not asked for
const tabId = Number(new URLSearchParams(location.search).get("tab"));
const main = document.querySelector("main");

let view = () => views.invitation("clickIcon");
let running = null; // the AbortController of the check in progress
let port = null; // to the page, which clears its highlights when this breaks
let hasResult = false;
let followingUntil = 0; // the person chose the terms link, and it is loading

function show(next = view) {
  view = next;
  document.documentElement.lang = language() === "es" ? "es-CL" : "en";
  document.querySelector("#language").textContent = t("otherLanguage");
  document.querySelector("footer").textContent = t("disclaimer");
  main.replaceChildren(...view().flat().filter(Boolean));
}

/** Call a function of page.js. It fails on any page that a click on the icon has not opened to us. */
async function inPage(name, ...values) {
  const target = { tabId };
  await chrome.scripting.executeScript({ target, files: ["page.js"] });
  const call = (name, values) => globalThis.letraChica[name](...values);
  const [{ result }] = await chrome.scripting.executeScript({ target, func: call, args: [name, values] });
  return result;
}

async function analyse({ onlyLegal = true, byIcon = false } = {}) {
  running?.abort();
  const { signal } = (running = new AbortController());
  const showIfCurrent = (next) => signal.aborted || show(next);
  hasResult = false;
  followingUntil = 0;
  show(() => views.progress());
  try {
    const page = await inPage("copy").catch(() => null);
    if (!page) throw new Failure(byIcon ? "unreadablePage" : "clickIcon");
    if (page.pdf || !page.url.startsWith("http")) throw new Failure("uploadInstead");
    const onProgress = (step) => showIfCurrent(() => views.progress(step));
    const result = await check(page, { onlyLegal, onProgress, signal });
    if (signal.aborted) return;
    if (!(await inPage("isCopied").catch(() => false))) throw new Failure("pageChanged");
    port = chrome.tabs.connect(tabId);
    const found = new Set(await inPage("highlight", result.text.clauses));
    hasResult = true;
    showIfCurrent(() => views.result(result, found, actions));
  } catch (error) {
    if (!(error instanceof Failure)) console.error(error);
    showIfCurrent(() => views.failure(error instanceof Failure ? error : new Failure("cutOff"), actions));
  }
}

const actions = {
  again: () => analyse(),
  anyway: () => analyse({ onlyLegal: false }),
  reveal: (position) => inPage("reveal", position).catch(() => "gone"),
  follow(url) {
    followingUntil = Date.now() + FOLLOW_MS;
    chrome.tabs.update(tabId, { url });
  },
};

async function claimClick() {
  if (await chrome.runtime.sendMessage({ claim: tabId })) analyse({ byIcon: true });
}

chrome.runtime.onMessage.addListener((message) => {
  if (message.clicked === tabId) claimClick();
});

// Findings must never stand beside another page. A new page is analysed only if the person asked for it here.
chrome.tabs.onUpdated.addListener(async (id, { status }) => {
  if (id !== tabId || !status) return;
  if (Date.now() < followingUntil) {
    if (status === "complete") analyse();
  } else if (hasResult && !(await inPage("isCopied").catch(() => false))) {
    hasResult = false;
    inPage("clear").catch(() => {});
    show(() => views.failure(new Failure("pageChanged"), actions));
  }
});

document.querySelector("#language").addEventListener("click", () => {
  switchLanguage();
  show();
});

show();
claimClick();
