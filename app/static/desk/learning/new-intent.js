// The dialog that makes a new intent, with its answer, out of a group.

import { byId } from "../../chat/dom.js";
import { tell } from "../frame.js";
import { words } from "../words.js";
import { attempt } from "./attempt.js";

const LANGUAGES = ["ko", "en"];
const dialog = byId("new-intent");
const form = dialog.querySelector("form");
const refusal = byId("intent-refusal");
const typed = (name) => form.elements[name].value.trim();
let isNamedByHand = false;

function byLanguage(field) {
  const texts = LANGUAGES.map((code) => [code, typed(`${field}-${code}`)]);
  return Object.fromEntries(texts.filter(([, text]) => text));
}

form.oninput = ({ target }) => {
  if (target.name === "intent") isNamedByHand = Boolean(target.value);
  else if (!isNamedByHand) {
    const title = typed("title-en") || typed("title-ko");
    form.elements.intent.value = title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("_") ?? "";
  }
};
form.onreset = () => {
  isNamedByHand = false;
};
byId("cancel-intent").onclick = () => {
  form.reset();
  dialog.close();
};

/** Calls `save(name, {title, answer, team})`. What was typed stays until that succeeds or is cancelled. */
export function askForIntent(save) {
  form.onsubmit = async (event) => {
    event.preventDefault();
    const intent = { title: byLanguage("title"), answer: byLanguage("answer"), team: typed("team") || undefined };
    if (!LANGUAGES.some((code) => intent.title[code] && intent.answer[code])) {
      tell(refusal, () => words.needsAnswer);
    } else if (await attempt(refusal, () => save(typed("intent"), intent))) {
      form.reset();
      dialog.close();
    }
  };
  tell(refusal);
  dialog.showModal();
}
