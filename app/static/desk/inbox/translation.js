// A machine translation to stand beside its original, or a plain word that there is none.

import { element } from "../../chat/dom.js";
import { textBlock } from "../../chat/text.js";
import { post } from "../api.js";
import { explain } from "../frame.js";
import { language, phrase, worded, words } from "../words.js";

const NO_MODEL = ["unsupported_language", "model_unavailable"];
let inLine = Promise.resolve(); // one at a time, or a long transcript would be refused as too much at once

const languageName = (code) => new Intl.DisplayNames(language, { type: "language" }).of(code);
const remark = (wording) => phrase("p", wording, { className: "note" });

export function nameLanguages() {
  for (const option of document.querySelectorAll("[data-language]")) {
    worded(option, () => (option.text = words[option.dataset.language](languageName(option.value))));
  }
}

/** Fills `slot`. `offer(translation)` may give something to put under a translation. */
export function translateInto(slot, text, target, offer = () => null) {
  const waiting = remark(() => words.translating);
  slot.replaceChildren(waiting);
  inLine = inLine.then(async () => {
    if (waiting.isConnected) waiting.replaceWith(await translated(text, target, offer));
  });
}

async function translated(text, target, offer) {
  try {
    const { translation, flags } = await post("translate", { text, target });
    const block = Object.assign(textBlock(translation), { lang: target });
    const origin = remark(() => (flags?.length ? words.doubtful : words.machineMade));
    return element("div", { className: "translation" }, block, origin, offer(translation));
  } catch (error) {
    return remark(() =>
      NO_MODEL.includes(error.code) ? words.noModel(languageName(target)) : explain(error),
    );
  }
}
