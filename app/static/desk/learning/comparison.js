// A version beside the one that it was trained from, on the same held-out messages.

import { element } from "../../chat/dom.js";
import { nameOf, phrase, words } from "../words.js";

// Whether more of an outcome is good (1), bad (-1) or neither.
const OUTCOMES = { right: 1, wrong: -1, unanswered: 0 };
const VERDICTS = { 1: "good", "-1": "danger", 0: "" };

/** Whether it gets under half as many right. One that misses its error budget answers nothing. */
export function hasGoneQuiet({ rows }) {
  const right = (version) => rows.reduce((sum, set) => sum + set[version].right, 0);
  return right("new") < right("old") / 2;
}

export function comparisonTable(number, { against, rows }, open) {
  const heading = (wording) => phrase("th", wording, { scope: "col", className: "number" });
  const head = element(
    "tr",
    {},
    element("td"),
    heading(() => words.version(against)),
    heading(() => words.version(number)),
    heading(() => words.difference),
  );
  return element(
    "details",
    { open },
    phrase("summary", () => words.comparedWith(against)),
    element("table", {}, element("thead", {}, head), rows.filter((set) => set.count).map(setRows)),
  );
}

function setRows(set) {
  const name = () => words.setSize(nameOf(set.name, words.sets), set.count);
  const figure = (content) => element("td", { className: "number" }, content);
  const outcomes = Object.entries(OUTCOMES).map(([outcome, direction]) => {
    const gain = set.new[outcome] - set.old[outcome];
    const className = `tag ${VERDICTS[Math.sign(gain) * direction]}`;
    return element(
      "tr",
      {},
      phrase("th", () => words.comparedOutcomes[outcome], { scope: "row" }),
      figure(set.old[outcome].toLocaleString()),
      figure(set.new[outcome].toLocaleString()),
      figure(gain && element("span", { className }, `${gain > 0 ? "+" : "−"}${Math.abs(gain)}`)),
    );
  });
  return element("tbody", {}, element("tr", {}, phrase("th", name, { scope: "rowgroup", colSpan: 4 })), outcomes);
}
