// The open conversation: who has it, why it came, and what has been said since the last look.

import { announce } from "../../chat/announcer.js";
import { byId, element } from "../../chat/dom.js";
import { get } from "../api.js";
import { tell } from "../frame.js";
import { nameOf, phrase, worded, words } from "../words.js";
import { subject, tags } from "./labels.js";
import { entryOf } from "./queue.js";
import { addMessages, clearTranscript } from "./transcript.js";

/** `{id, path, cursor, summary}`, or null. It has no summary until the server has answered. */
export let current = null;

/** Sends "opened" when a conversation first shows, and "asked" then and whenever its customer writes. */
export const news = new EventTarget();

export function openCase(id) {
  const left = current;
  current = id ? { id, path: `conversations/${encodeURIComponent(id)}`, cursor: 0 } : null;
  clearTranscript();
  tell(byId("setback"));
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  showInstead(() => (id ? "" : words.choose));
  if (left && !id) entryOf(left.id)?.focus();
}

export async function refreshCase() {
  const asked = current;
  if (!asked) return;
  try {
    const answer = await get(asked.path, { after: asked.cursor });
    if (asked === current) show(answer);
  } catch (error) {
    if (error.status !== 404) throw error;
    if (asked !== current) return;
    history.replaceState(null, "", location.pathname);
    openCase(null);
    showInstead(() => words.gone);
  }
}

function showInstead(wording) {
  byId("case").hidden = true;
  byId("unchosen").replaceChildren(phrase("span", wording));
}

function show({ messages, ...summary }) {
  const isFirst = !current.summary;
  const fresh = messages.filter(({ number }) => number > current.cursor); // two requests can overlap
  const questions = fresh.filter(({ role }) => role === "customer");
  const hasChanged = JSON.stringify(summary) !== JSON.stringify(current.summary);
  Object.assign(current, { summary, cursor: fresh.at(-1)?.number ?? current.cursor });
  byId("case").hidden = false;
  if (hasChanged) worded(byId("subject"), () => drawHeading(summary));
  if (isFirst) {
    news.dispatchEvent(new Event("opened"));
    byId("subject").focus();
  } else for (const { text } of questions) announce(`${words.customer}: ${text}`);
  addMessages(fresh, current);
  if (isFirst || questions.length) news.dispatchEvent(new Event("asked"));
}

function drawHeading(summary) {
  const { state, reason, rule } = summary;
  byId("subject").textContent = subject(summary);
  byId("standing").replaceChildren(...tags(summary));
  const cause = reason && ` ${nameOf(reason, words.causes)}${rule ? ` (${nameOf(rule)})` : ""}`;
  byId("cause").replaceChildren(...(cause ? [element("b", {}, words.cause), cause] : []));
  byId("claim").hidden = state === "agent" || state === "closed";
  byId("give-back").hidden = state === "bot" || state === "closed";
  byId("close").hidden = byId("reassign").hidden = state === "closed";
}
