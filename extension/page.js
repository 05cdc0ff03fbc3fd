// Injected into the shop's page after a click, out of reach of its scripts. It copies the page and highlights clauses.
// Highlights are ranges that the browser paints, so the page's own elements stay as its framework left them.

globalThis.letraChica ??= (() => {
  const UNREAD = new Set(["script", "style", "noscript", "template", "svg", "select", "video", "audio", "canvas"]);
  const UNSENT = new Set([...UNREAD, "input", "meta", "link"]);
  // What the extractor and the locator go by. Other attributes may hold a session's tokens or a customer's details.
  const SENT = /^(id|class|style|href|onclick|title|alt|role|start|type|aria-.*|data-(href|url|toggle|bs-toggle))$/;
  const STYLES = `
    ::highlight(letrachica-clause) { background-color: #fff6d6; color: #1d1b18; }
    ::highlight(letrachica-possible) { background-color: #ffe58a; color: #1d1b18; text-decoration: underline dashed #7a4b00; }
    ::highlight(letrachica-likely) { background-color: #ffc9c2; color: #1d1b18; text-decoration: underline solid #9c1f1a; }
    ::highlight(letrachica-chosen) { background-color: #17497f; color: #fff; }`;
  const LAYERS = ["clause", "possible", "likely", "chosen"]; // the last is painted on top
  const LIST_MARK = /^\S{1,6}\s+/; // the extractor writes out the numbers that a list only draws

  const styled = new WeakSet();
  const windows = new Set();
  const places = new Map(); // a clause's position -> the ranges of its faulty passages
  let copiedAt = null;

  const address = () => location.href.replace(/#(?![!/]).*/, ""); // "#/terms" is a page, and "#top" is not
  const isTyped = (node) => node.isContentEditable || (node.localName === "textarea" && !node.readOnly);

  /** As the page shows them: through open shadow roots, slots and frames of the same site. */
  function childrenOf(node) {
    if (node.localName === "iframe") return node.contentDocument?.body?.childNodes ?? [];
    const assigned = node.localName === "slot" ? node.assignedNodes() : [];
    return assigned.length ? assigned : (node.shadowRoot ?? node).childNodes;
  }

  function copyInto(parent, node) {
    if (node.nodeType === Node.TEXT_NODE) return parent.append(node.data);
    if (node.nodeType !== Node.ELEMENT_NODE || UNSENT.has(node.localName) || isTyped(node)) return;
    const plain = node.localName === "iframe" || !/^[a-z][\w-]*$/.test(node.localName);
    const copy = parent.ownerDocument.createElement(plain ? "div" : node.localName);
    for (const { name, value } of node.attributes) {
      if (SENT.test(name) || (name === "value" && node.localName === "li")) copy.setAttribute(name, value);
    }
    parent.append(copy);
    for (const child of childrenOf(node)) copyInto(copy, child);
  }

  function copy() {
    clear();
    copiedAt = address();
    if (document.contentType === "application/pdf") return { url: copiedAt, pdf: true };
    const inert = document.implementation.createHTMLDocument(); // it loads and runs nothing
    const holder = inert.createElement("div");
    copyInto(holder, document.documentElement);
    return { url: copiedAt, html: `<!doctype html>${holder.innerHTML}` };
  }

  /** Letters and digits alone, so that spacing, quotes and the way that accents are encoded do not matter. */
  const squash = (text) => text.normalize("NFD").replace(/[^\p{L}\p{N}]/gu, "");

  function readPage() {
    const nodes = [], starts = [];
    let text = "";
    (function visit(node) {
      if (node.nodeType === Node.TEXT_NODE) {
        nodes.push(node);
        starts.push(text.length);
        text += squash(node.data);
      } else if (node.nodeType === Node.ELEMENT_NODE && !UNREAD.has(node.localName)) {
        for (const child of childrenOf(node)) visit(child);
      }
    })(document.body ?? document.documentElement);
    return { nodes, starts, text };
  }

  /** The offset in a node of its letter number `count`, or its end. */
  function offsetOf(node, count) {
    let offset = 0;
    for (const character of node.data) {
      if ((count -= squash(character).length) < 0) break;
      offset += character.length;
    }
    return offset;
  }

  /** One range for each text node: a range cannot cross into a shadow root or a frame. */
  function rangesOf({ nodes, starts }, start, end) {
    const ranges = [];
    for (let at = starts.findLastIndex((each) => each <= start); starts[at] < end; at++) {
      const node = nodes[at], range = node.ownerDocument.createRange();
      range.setStart(node, start > starts[at] ? offsetOf(node, start - starts[at]) : 0);
      const covered = node.data.slice(0, offsetOf(node, end - starts[at]));
      range.setEnd(node, (starts[at + 1] < end ? covered : covered.trimEnd()).length);
      ranges.push(range);
    }
    return ranges;
  }

  const holderOf = (node) => node.parentElement ?? node.getRootNode().host;
  const isShown = (node) => holderOf(node)?.checkVisibility() ?? false;

  /** The next place of a line. Shops often hold their text twice, for phones and for desks, and show one copy. */
  function findLine(page, line, from) {
    for (const wanted of [squash(line), squash(line.replace(LIST_MARK, ""))].filter(Boolean)) {
      const found = [];
      for (let at = page.text.indexOf(wanted); at >= 0; at = page.text.indexOf(wanted, at + wanted.length)) found.push(at);
      const ordered = [...found.filter((at) => at >= from), ...found.filter((at) => at < from)];
      const start = ordered.find((at) => isShown(page.nodes[page.starts.findLastIndex((each) => each <= at)])) ?? ordered[0];
      if (start !== undefined) return [start, start + wanted.length];
    }
  }

  /** Where a text stands, line by line. */
  function findText(page, text, from) {
    return text.split("\n").flatMap((line) => {
      const span = findLine(page, line, from);
      from = span?.[1] ?? from;
      return span ? [span] : [];
    });
  }

  function paint(layer, ranges) {
    for (const range of ranges) {
      const root = range.startContainer.getRootNode(), view = range.startContainer.ownerDocument.defaultView;
      if (!view) continue; // its frame is gone
      if (!styled.has(root)) {
        const sheet = new view.CSSStyleSheet();
        sheet.replaceSync(STYLES);
        root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
        styled.add(root);
      }
      const name = `letrachica-${layer}`, highlight = view.CSS.highlights.get(name) ?? new view.Highlight();
      highlight.priority = LAYERS.indexOf(layer);
      view.CSS.highlights.set(name, highlight.add(range));
      windows.add(view);
    }
  }

  function erase(layers) {
    for (const view of windows) for (const layer of layers) view.CSS?.highlights.delete(`letrachica-${layer}`);
  }

  function clear() {
    erase(LAYERS);
    places.clear();
  }

  /** Highlight the flagged clauses, and return the positions of those that were found. */
  function highlight(clauses) {
    clear();
    const page = readPage(), ranges = (spans) => spans.flatMap((span) => rangesOf(page, ...span));
    let from = 0;
    for (const { position, text, findings } of clauses) {
      // The fair ones too: they tell which of two equal sentences is meant.
      const spans = findText(page, text, from);
      from = spans.at(-1)?.[1] ?? from;
      if (!findings.length || !spans.length) continue;
      paint("clause", ranges(spans));
      const faulty = findings.flatMap(({ evidence, tier }) => {
        const passage = findText(page, evidence, spans[0][0]).filter(([start]) => start >= spans[0][0] && start < from);
        const found = ranges(passage.length ? passage : spans);
        paint(tier, found);
        return found;
      });
      places.set(position, faulty);
    }
    return [...places.keys()];
  }

  /** Scroll to a clause. "hidden" if it is in a section that only the page's own controls open. */
  function reveal(position) {
    const ranges = places.get(position);
    if (!ranges?.[0].startContainer.isConnected || ranges[0].collapsed) return "gone";
    erase(["chosen"]);
    paint("chosen", ranges);
    let element = holderOf(ranges[0].startContainer);
    for (let above = element; above; above = holderOf(above)) if (above.localName === "details") above.open = true;
    const shown = element.checkVisibility();
    while (!element.checkVisibility() && holderOf(element)) element = holderOf(element);
    element.scrollIntoView({ block: "center", behavior: "instant" });
    if (shown) centre(ranges[0], element);
    return shown ? "shown" : "hidden";
  }

  /** A whole document may be one element with line breaks, whose middle is far from the clause. */
  function centre(range, element) {
    const view = element.ownerDocument.defaultView;
    for (let box = element; box; box = holderOf(box)) {
      const isPage = box === element.ownerDocument.scrollingElement;
      const { top, height } = isPage ? { top: 0, height: view.innerHeight } : box.getBoundingClientRect();
      box.scrollBy({ top: range.getBoundingClientRect().top - top - height / 3, behavior: "instant" });
    }
  }

  // The panel holds a port for as long as it is open, and cannot act once it has been closed.
  let panel = null;
  chrome.runtime.onConnect.addListener((port) => {
    panel = port;
    port.onDisconnect.addListener(() => port === panel && clear());
  });

  return { copy, highlight, reveal, clear, isCopied: () => copiedAt === address() };
})();
