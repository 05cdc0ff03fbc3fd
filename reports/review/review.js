// One key for each action, named by `data-key`. The pages work without this.
document.body.classList.add("keys");

// Nobody should decide on words that are off the screen.
if (!document.querySelector("[role=alert]")) document.querySelector(".in-context mark")?.scrollIntoView({ block: "nearest" });

// A second press before the next page arrives must not decide twice, nor undo two decisions.
let sent = false;
addEventListener("pageshow", () => (sent = false));
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (sent) event.preventDefault();
  sent = true;
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (target.matches("textarea, select, input:not([type=radio], [type=checkbox])")) {
    if (key === "Escape") target.blur();
    if (key === "Enter" && target.dataset.enter && target.value) {
      event.preventDefault();
      document.getElementById(target.dataset.enter).click();
    }
    return;
  }
  const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key.toLowerCase());
  if (!control) return;
  event.preventDefault();
  control.matches("a, button") ? control.click() : control.focus();
});
