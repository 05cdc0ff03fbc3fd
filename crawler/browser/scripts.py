"""What is run inside a page."""

from importlib.resources import files

# Defines `window.letraChica`, before the page's own scripts run.
UNFOLDING = files("crawler.browser").joinpath("unfolding.js").read_text("utf-8")

# The click is the element's own, so that a cookie banner on top of it is neither in the way nor accepted.
CLICK_TRIGGER = """label => {
    const plain = text => (text || "").replace(/\\s+/g, "").toLowerCase();
    const all = [...document.body.querySelectorAll("*")];
    const names = node => [node.textContent, node.value, node.title, node.getAttribute("aria-label")];
    const matches = all.filter(node => names(node).some(name => plain(String(name ?? "")) === plain(label)));
    const innermost = matches.filter(node => !matches.some(other => other !== node && node.contains(other)));
    const shown = innermost.filter(node => node.checkVisibility());
    const trigger = shown.findLast(node => node.closest("a, button, [role=button], [onclick]")) || shown.at(-1);
    if (!trigger) return false;
    const visible = node => node.checkVisibility({visibilityProperty: true, opacityProperty: true});
    window.shownBeforeClick = new WeakSet(all.filter(visible));
    trigger.click();
    return true;
}"""

# Of the parts that the click revealed, the one with the most to read, as a page of its own.
REVEALED = """label => {
    const before = window.shownBeforeClick;
    if (!before) return null;
    const visible = node => node.checkVisibility({visibilityProperty: true, opacityProperty: true});
    const weight = node => node.textContent.trim().length + (node.querySelector("iframe, embed, object") ? 2000 : 0);
    const parts = [...document.body.querySelectorAll("*")].filter(node => !before.has(node) && visible(node));
    const best = parts.map(node => [weight(node), node]).sort((a, b) => b[0] - a[0])[0];
    if (!best) return null;
    const page = document.implementation.createHTMLDocument(label);
    page.head.appendChild(page.createElement("base")).href = document.baseURI;
    const alone = [...best[1].parentElement.children].filter(node => parts.includes(node)).length === 1;
    const whole = alone || best[1].parentElement === document.body ? best[1] : best[1].parentElement;
    page.body.appendChild(page.createElement("main")).innerHTML = whole.innerHTML;
    return "<!doctype html>" + page.documentElement.outerHTML;
}"""

# Each visible run of prose with its size in pixels, so that the caller can keep those that are part of the terms.
FONT_SIZES = """shortest => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
    while (walker.nextNode() && found.length < 2000) {
        const text = walker.currentNode.data.trim(), parent = walker.currentNode.parentElement;
        if (text.length >= shortest && parent.checkVisibility())
            found.push([text.slice(0, 200), parseFloat(getComputedStyle(parent).fontSize)]);
    }
    return found;
}"""

# A frame's body, if it has prose and is no form.
FRAMED_PROSE = """shortest => document.body && document.body.innerText.length >= shortest && !document.forms.length
    ? new DOMParser().parseFromString(letraChica.markup(), "text/html").body.innerHTML : null"""
