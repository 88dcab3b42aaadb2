// Shows who has the conversation: the bot, nobody yet, a person, or nobody any more.

import { announce } from "./announcer.js";
import { byId, icon } from "./dom.js";
import { phrase, words } from "./language.js";

export function showState(state) {
  if (state === document.body.dataset.state) return;
  document.body.dataset.state = state;
  byId("presence").replaceChildren(phrase("span", () => words.presence[state]));
  const banner = byId("banner");
  banner.hidden = state === "bot";
  if (banner.hidden) return;
  banner.replaceChildren(
    icon(state === "closed" ? "chat" : "person"),
    phrase("span", () => words.banners[state]),
  );
  announce(words.banners[state]);
}
