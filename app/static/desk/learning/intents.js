// The intents that a message can be labelled with, those that await retraining included.

import { element } from "../../chat/dom.js";
import { get } from "../api.js";
import { inLanguage, language, nameOf, words } from "../words.js";

export const OUT_OF_SCOPE = "oos";
const titles = new Map();

export async function loadIntents() {
  const [{ intents }, { pending_intents }] = await Promise.all([get("intents"), get("learning")]);
  titles.clear();
  for (const name of pending_intents) titles.set(name, {});
  for (const { name, title } of intents) titles.set(name, title);
}

export const addIntent = (name, title) => titles.set(name, title);

export const titleOf = (name) =>
  name === OUT_OF_SCOPE ? words.outOfScope : (inLanguage(titles.get(name)) ?? nameOf(name));

export function listIntents(select) {
  const { value } = select;
  const options = [...titles.keys()]
    .map((name) => element("option", { value: name }, titleOf(name)))
    .sort((one, other) => one.text.localeCompare(other.text, language));
  select.replaceChildren(element("option", { value: "" }, words.otherIntent), ...options);
  select.value = value;
  select.ariaLabel = words.otherIntent;
}
