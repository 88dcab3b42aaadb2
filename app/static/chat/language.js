// The language of the interface. Switching it rewords the page in place.

import { bot } from "./bot.js";
import { element } from "./dom.js";
import { savedLanguage } from "./storage.js";
import en from "./words/en.js";
import ko from "./words/ko.js";

const dictionaries = { en, ko };
const wishes = [savedLanguage.get(), ...navigator.languages.map((tag) => tag.split("-")[0]), bot.language];
const rewordings = new WeakMap();

export const HANGUL = /\p{Script=Hangul}/u;
export let language = wishes.find((code) => Object.hasOwn(dictionaries, code)) ?? "en";
export let words = dictionaries[language];

/** Calls `reword(node)` now, and again whenever the language changes. */
export function worded(node, reword) {
  node.dataset.worded = "";
  rewordings.set(node, reword);
  reword(node);
  return node;
}

/** An element whose text, given by `wording()`, follows the language. */
export function phrase(tag, wording, properties = {}) {
  return worded(element(tag, properties), (node) => (node.textContent = wording()));
}

/** Chooses from one of the bot's own mappings by language. */
export function inLanguage(choices = {}) {
  return choices[language] ?? choices[bot.language] ?? Object.values(choices)[0];
}

/** The word for a machine name, or else the name made readable: ORDER_ID becomes "Order id". */
export function nameOf(name, known = {}) {
  if (Object.hasOwn(known, name)) return known[name];
  const spaced = name.replaceAll("_", " ");
  return (
    spaced.charAt(0).toUpperCase() + (name === name.toUpperCase() ? spaced.toLowerCase() : spaced).slice(1)
  );
}

/** Words the template's `data-text` and `data-label` elements, and makes `toggle` switch the language. */
export function setUpLanguage(toggle) {
  const other = () => (language === "ko" ? "en" : "ko");
  worded(document.documentElement, (page) => (page.lang = language));
  for (const node of document.querySelectorAll("[data-text]")) {
    worded(node, () => (node.textContent = words[node.dataset.text]));
  }
  for (const node of document.querySelectorAll("[data-label]")) {
    worded(node, () => node.setAttribute("aria-label", words[node.dataset.label]));
  }
  worded(toggle, () =>
    Object.assign(toggle, { lang: other(), textContent: dictionaries[other()].languageName }),
  );
  toggle.onclick = () => {
    language = other();
    words = dictionaries[language];
    savedLanguage.set(language);
    for (const node of document.querySelectorAll("[data-worded]")) rewordings.get(node)(node);
  };
}
