// Brings out all of a document's text: opens its panels, and joins its shadow trees and frames in one page.
(() => {
  const CHROME = "header, nav, footer, aside, [role=banner], [role=navigation], [role=contentinfo], [role=menu]," +
    "[id*=cookie-banner i], [class*=cookie-banner i], [id*=consent i], [class*=minicart i], [class*=newsletter i]";
  const PANEL = "[aria-expanded=false], details:not([open]) > summary, [role=tab]:not([aria-selected=true])," +
    "[data-toggle=collapse], [data-bs-toggle=collapse]," +
    "[onclick]:not(a, [onclick*=location], [onclick*='open(']):has(+ :is([class*=body i], [class*=conten i], [class*=panel i]):empty)," +
    ":is([class*=accordion i], [class*=acordeon i], [class*=collaps i], [class*=disclosure i])" +
    ":is(button, [class*=header i], [class*=title i], [class*=trigger i], [class*=toggle i])";
  const MORE = /^\W*((ver|leer|mostrar|cargar) (m[aá]s|todo|(el )?texto completo)|(seguir|continuar) leyendo|(read|show|see|load) (more|all))\W*$/i;
  const NEVER = /^\W*(acept|accept|agree|rechaz|comprar|agregar|añadir|pagar|enviar|suscrib)\w*( (todo|todas|ahora|al carr\w+|y continuar|los t[eé]rminos.*))?\W*$/i;
  const LOADING = /^\W*(cargando|loading)\b.{0,30}$/i;
  const SHORTEST_TEXT = 40; // characters; less is a label or a placeholder
  const MOST_REPEATS = 10; // of one "Ver más" that keeps adding text

  const attachShadow = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) { return attachShadow.call(this, {...options, mode: "open"}); };

  const everything = (root = document.body) => !root ? [] :
    [...root.querySelectorAll("*")].flatMap(node => node.shadowRoot ? [node, ...everything(node.shadowRoot)] : [node]);
  const plain = text => text.replace(/\s+/g, " ").trim();
  const textOf = node => !node || /^(SCRIPT|STYLE|NOSCRIPT|#comment)$/i.test(node.nodeName) ? "" :
    node.nodeValue ?? [node.shadowRoot, ...node.childNodes].map(textOf).join("");
  const allText = () => textOf(document.body);
  // A panel's own heading is often a <header>, and a document's tabs a <nav>.
  const inChrome = node => { const part = node.closest(CHROME); return part && !part.closest("main, article"); };
  const shown = node => node.checkVisibility() && !inChrome(node);
  const leaves = node => /^(?!#|javascript:)./i.test(node.closest("a")?.getAttribute("href") ?? "");
  const isMore = node => node.childElementCount < 3 && MORE.test(node.textContent.slice(0, 60));

  // Opening one panel often takes another's text out of the page, so what leaves is kept.
  const removed = [], clicks = new Map();
  const observer = new MutationObserver(records => {
    for (const record of records) {
      const isText = record.type === "characterData", parent = isText ? record.target.parentNode : record.target;
      for (const node of isText ? [document.createTextNode(record.oldValue)] : record.removedNodes) {
        if (!parent?.closest || inChrome(parent) || plain(textOf(node)).length < SHORTEST_TEXT) continue;
        removed.push({node: node.cloneNode(true), parent, after: record.previousSibling, last: [...clicks.keys()].at(-1)});
      }
    }
  });

  function putBack() {
    observer.disconnect();
    const latest = new Map();
    for (const {node, parent, after, last} of removed.splice(0)) {
      const text = plain(textOf(node));
      if (plain(allText()).includes(text.replace(/.{0,20}(…|\.\.\.).{0,20}$/, ""))) continue;
      const block = node.nodeType === Node.TEXT_NODE ? Object.assign(document.createElement("p"), {textContent: text}) : node;
      const place = after?.parentNode === parent ? after : parent;
      if (latest.has(place)) latest.get(place).after(block);
      else if (!parent.isConnected) last?.parentElement?.after(block);
      else if (place === parent) parent.prepend(block);
      else place.after(block);
      latest.set(place, block);
    }
  }

  function flat(node, page) {
    if (node instanceof HTMLSlotElement && node.getRootNode() instanceof ShadowRoot)
      return node.assignedNodes({flatten: true}).flatMap(child => flat(child, page));
    if (node.framedMarkup) return [Object.assign(page.createElement("div"), {innerHTML: node.framedMarkup})];
    const copy = page.importNode(node, false);
    for (const child of (node.shadowRoot ?? node).childNodes) copy.append(...flat(child, page));
    return [copy];
  }

  Object.defineProperty(window, "letraChica", {value: {
    // Scrolls a step further, for what loads on sight. Returns what shows whether the page is still growing.
    progress() {
      window.scrollBy(0, Math.max(window.innerHeight, document.documentElement.scrollHeight / 20));
      return [allText().length, Math.round(window.scrollY)];
    },

    isLoading: () => !plain(document.body?.innerText ?? "") && !everything().some(node => node.shadowRoot) ||
      everything().some(node => !node.childElementCount && LOADING.test(node.textContent) && shown(node)),

    // Clicks the next closed panel or "Ver más". Returns false when there is none.
    openNext() {
      const length = allText().length;
      const isDue = node => !clicks.has(node) ? ![...clicks.keys()].some(other => other.contains(node) && !isMore(node)) :
        isMore(node) && clicks.get(node).length < length && clicks.get(node).times < MOST_REPEATS;
      const offered = everything().filter(node => (node.matches(PANEL) || isMore(node)) && isDue(node) && shown(node) &&
        !leaves(node) && !node.matches("[aria-haspopup]:not([aria-haspopup=false]), [role=combobox], [aria-expanded=true]") &&
        !node.querySelector("[aria-expanded=true]") && !(node.form && node.type === "submit") && !NEVER.test(node.textContent));
      const next = offered.find(node => !offered.some(other => other !== node && node.contains(other)) &&
        (clicks.has(node) || isMore(node) && node.matches(PANEL) || ![...clicks.keys()].some(other => node.contains(other))));
      if (!next) return false;
      observer.observe(document.body, {subtree: true, childList: true, characterData: true, characterDataOldValue: true});
      clicks.set(next, {length, times: (clicks.get(next)?.times ?? 0) + 1});
      next.click();
      return true;
    },

    markup() {
      putBack();
      // So that the page does not look as if it still hid something.
      for (const [control, {times}] of clicks) {
        for (const state of ["aria-expanded", "aria-selected"])
          control.closest(`[${state}=false]`)?.setAttribute(state, "true");
        if (isMore(control) && times < MOST_REPEATS) (control.closest("button, a") ?? control).remove();
      }
      const isFlat = !everything().some(node => node.shadowRoot || node.framedMarkup);
      const root = isFlat ? document.documentElement :
        flat(document.documentElement, document.implementation.createHTMLDocument())[0];
      return "<!doctype html>" + root.outerHTML;
    },
  }});
})();
