// Enter sends and Shift+Enter breaks the line, with an input method too.

import { HANGUL } from "./language.js";

const TAKEN_BY_IME = 229;
const COMMIT_WAIT_MS = 80;

export function onEnter(box, send) {
  let waiting;
  box.addEventListener("keydown", (event) => {
    // On Windows a key that the input method takes is named "Process", and only its code tells which it was.
    const isEnter = event.key === "Enter" || (event.key === "Process" && event.code.endsWith("Enter"));
    if (!isEnter || event.shiftKey) return;
    const composing = event.isComposing || event.keyCode === TAKEN_BY_IME;
    // In Japanese and Chinese, this Enter only picks a candidate.
    if (composing && !HANGUL.test(box.value.charAt(box.selectionEnd - 1))) return;
    event.preventDefault();
    clearTimeout(waiting);
    // In Korean it means "send", but the last syllable is committed only after this event, and would land in
    // the emptied box. Most systems then repeat the key; the timer is for those that do not.
    if (composing) waiting = setTimeout(send, COMMIT_WAIT_MS);
    else send();
  });
}
