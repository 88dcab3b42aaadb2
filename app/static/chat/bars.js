// Scores from 0 to 1, as bars.

import { element } from "./dom.js";
import { phrase } from "./language.js";

export const percent = (score) => `${Math.round(score * 100)}%`;

/** `rows` are `{label(), score, chosen}`. A `threshold` is drawn across every bar. */
export function bars(rows, threshold) {
  const list = element("ul", { className: "bars" }, rows.map(bar));
  if (threshold !== undefined) {
    list.classList.add("has-threshold");
    list.style.setProperty("--threshold", `${threshold * 100}%`);
  }
  return list;
}

function bar({ label, score, chosen }) {
  const track = element("span", { className: "track" });
  track.style.setProperty("--score", `${score * 100}%`);
  const figure = element("span", { className: "score" }, percent(score));
  return element("li", { className: chosen ? "chosen" : "" }, phrase("span", label), figure, track);
}
