// What every desk page shares: its language, the signed-in member, and how a failure is told.

import { bot } from "../chat/bot.js";
import { byId } from "../chat/dom.js";
import { setUpLanguage } from "../chat/language.js";
import { api, ApiError, pageUrl, readSession } from "./api.js";
import { addWords, phrase, worded, words } from "./words.js";

/** Words the page from its word file, `{en, ko}`. */
export function wordPage(pageWords) {
  addWords(pageWords);
  setUpLanguage(byId("language"));
  const page = document.querySelector("#pages [aria-current]")?.dataset.text ?? "desk";
  worded(document.querySelector("title"), (title) => (title.text = `${words[page]} · ${bot.name}`));
}

/** Words the page and fills the frame. Returns the member, `{name, role}`. */
export async function openDesk(pageWords = {}) {
  wordPage(pageWords);
  const member = await readSession().catch((error) => {
    showProblem(error);
    throw error;
  });
  byId("member").append(phrase("span", () => `${member.name} · ${words.roles[member.role]}`));
  for (const node of document.querySelectorAll("[data-admin]")) node.hidden = member.role !== "admin";
  byId("pages").hidden = byId("sign-out").hidden = false;
  byId("sign-out").onclick = () =>
    api("DELETE", "session").then(() => location.assign(pageUrl("desk/sign-in")), showProblem);
  return member;
}

export function explain(error) {
  if (!(error instanceof ApiError)) return words.unreachable;
  return error.status === 401 ? words.signedOut : error.message || words.failures.broken;
}

/** Fills a callout with `wording()`. Without one, hides it. */
export function tell(callout, wording) {
  callout.hidden = !wording;
  // An alert is read out whenever it changes, and a poll can fail the same way for minutes.
  if (wording?.() !== callout.textContent) callout.replaceChildren(wording ? phrase("span", wording) : "");
}

/** Shows an error under the frame's bar. Without one, takes it away. */
export function showProblem(error) {
  tell(byId("problem"), error && (() => explain(error)));
}
