// The chat starts here when it is in a frame on a shop's site. The launcher there (templates/widget/launcher.js)
// lends its storage, says when the chat is open, and learns whether a reply is unread.

import { byId } from "./dom.js";
import { borrowStorage, savedSeen } from "./storage.js";

const DAY_MS = 86_400_000;
// For how long after it was last open the shop's pages load the chat unopened, to notice an agent's reply.
const WATCH_MS = { bot: DAY_MS, waiting: 30 * DAY_MS, agent: 30 * DAY_MS, closed: 0 };

let port;
let isOpen = false;
let news = null;

if (window.parent === window) location.replace(".");

// The page's policy lets only the bot's origins be its parent.
window.addEventListener("message", async ({ source, data, ports }) => {
  if (source !== window.parent || port || !ports.length) return;
  [port] = ports;
  const keep = (name, value) => port.postMessage({ kind: "keep", name, value });
  borrowStorage(data.kept ?? {}, keep);
  const { resume } = await import("./main.js");
  port.onmessage = ({ data: { kept, open } }) => {
    if (kept) borrowStorage(kept, keep);
    if (open === undefined) return;
    isOpen = open;
    report();
    if (open) resume();
  };
  setUpClosing(() => port.postMessage({ kind: "close" }));
  port.postMessage({ kind: "ready" });
});

document.addEventListener("news", ({ detail }) => {
  news = detail;
  report();
});

function setUpClosing(close) {
  byId("dismiss").onclick = close;
  document.addEventListener("keydown", (event) => {
    // An input method or an open dialog has the first claim on Escape.
    if (event.key === "Escape" && !event.isComposing && !byId("route").open) close();
  });
}

function report() {
  if (!news) return;
  const { id, state, lastReply } = news;
  if (isOpen && id && !document.hidden) savedSeen.set({ id, lastReply, at: Date.now() });
  const seen = id && savedSeen.get()?.id === id ? savedSeen.get() : { lastReply: 0, at: 0 };
  const unread = lastReply > seen.lastReply;
  const watchUntil = unread ? Date.now() + WATCH_MS.agent : seen.at + WATCH_MS[state];
  port.postMessage({ kind: "news", unread, watchUntil });
}
