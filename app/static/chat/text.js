// A message's text, with its entities highlighted.

import { element } from "./dom.js";
import { HANGUL, nameOf, worded, words } from "./language.js";

export function textBlock(text, entities = []) {
  // The language picks a screen reader's voice, and need not be the interface's. Empty means unknown.
  const lang = HANGUL.test(text) ? "ko" : "";
  return element("p", { className: "text", dir: "auto", lang }, highlighted(text, entities));
}

function highlighted(text, entities) {
  const points = [...text]; // offsets count code points, where a string's own indexes count UTF-16 units
  const slice = (start, end) => points.slice(start, end).join("");
  const parts = [];
  let position = 0;
  for (const { label, start, end } of [...entities].sort((a, b) => a.start - b.start)) {
    if (start < position) continue;
    const mark = element("mark", {}, slice(start, end));
    parts.push(
      slice(position, start),
      worded(mark, () => (mark.title = nameOf(label, words.entities))),
    );
    position = end;
  }
  return [...parts, slice(position)];
}
