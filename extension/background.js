// A click on the toolbar icon opens the tab's own panel, and is the only thing that lets it read the page.
// With `openPanelOnActionClick` the browser would open the panel without granting activeTab.

const clicked = new Set();

chrome.action.onClicked.addListener(({ id: tabId }) => {
  clicked.add(tabId);
  // Nothing is awaited: `open` works only within the click itself.
  chrome.sidePanel.setOptions({ tabId, path: `panel.html?tab=${tabId}`, enabled: true });
  chrome.sidePanel.open({ tabId });
  chrome.runtime.sendMessage({ clicked: tabId }).catch(() => {}); // a panel that is still loading asks by itself
});

// Each click is claimed once, so that a panel which the browser merely reloads sends nothing.
chrome.runtime.onMessage.addListener((message, _sender, reply) => {
  if ("claim" in message) reply(clicked.delete(message.claim));
});
