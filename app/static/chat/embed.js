// The chat in a frame on a shop's site. The launcher there (templates/widget/launcher.js) says when it is open,
// and learns whether a reply is unread, but never a message or the token.

import { focusComposer } from "./composer.js";
import { byId } from "./dom.js";
import { savedSeen } from "./storage.js";

const DAY_MS = 86_400_000;
// How long the shop's next pages load the chat unopened, to notice an agent's reply.
const WATCH_MS = { bot: DAY_MS, waiting: 30 * DAY_MS, agent: 30 * DAY_MS, closed: 0 };

let port;
let isOpen = false;
let latest = null;
let seenHere = null; // for a browser that refuses storage

export function setUpEmbedding(onOpen) {
  const close = () => port?.postMessage({ kind: "close" });
  document.body.classList.add("embedded");
  Object.assign(byId("dismiss"), { hidden: false, onclick: close });
  document.addEventListener("keydown", (event) => {
    // An input method or an open dialog has the first claim on Escape.
    if (event.key === "Escape" && !event.isComposing && !byId("route").open) close();
  });
  // The page's policy lets only the bot's origins be its parent.
  window.addEventListener("message", ({ source, data, ports }) => {
    if (source !== window.parent || data !== "sangdam") return;
    [port] = ports;
    port.onmessage = ({ data: { open } }) => {
      isOpen = open;
      tell();
      if (!open) return;
      focusComposer();
      onOpen();
    };
    port.postMessage({ kind: "ready" });
    tell();
  });
}

/** `id` is the conversation's, if there is one, and `lastReply` the number of an agent's last message, or 0. */
export function reportNews(news) {
  latest = news;
  tell();
}

function tell() {
  if (!port || !latest) return;
  const { id, state, lastReply } = latest;
  if (isOpen && id) savedSeen.set((seenHere = { id, lastReply, at: Date.now() }));
  const saved = savedSeen.get() ?? seenHere;
  const seen = id && saved?.id === id ? saved : { lastReply: 0, at: 0 };
  const unread = lastReply > seen.lastReply;
  const watchUntil = unread ? Date.now() + WATCH_MS.agent : seen.at + WATCH_MS[state];
  port.postMessage({ kind: "news", unread, watchUntil });
}
