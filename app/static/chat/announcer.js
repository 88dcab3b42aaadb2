// Speaks to screen readers.

import { byId, element } from "./dom.js";

const KEPT_MS = 10_000;

/** Each line is a new node, so the same words twice are read twice. It then goes, not to be browsed again. */
export function announce(text) {
  const line = element("p", {}, text);
  byId("announcer").append(line);
  setTimeout(() => line.remove(), KEPT_MS);
}
