// Stacked charts of groups, `{label, total, counts}`. Each has a table that says the same.

import { element } from "../../chat/dom.js";
import { words } from "../words.js";
import { count, share } from "./formats.js";

export const STANDINGS = ["solved", "unconfirmed", "abandoned", "handed_off", "active"];

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** Hidden from screen readers, which have the table. */
const canvas = (width, height, shapes) =>
  svg("svg", { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", "aria-hidden": true }, ...shapes);

/** `place(from, size)` gives a segment's rectangle. */
function stack({ label, total, counts }, place) {
  const lines = STANDINGS.map((name) => `${words.standings[name]}: ${count(counts[name])} (${share(counts[name], total)})`);
  let reached = 0;
  const segments = STANDINGS.filter((name) => counts[name]).map((name) => {
    reached += counts[name];
    return svg("rect", { class: name, ...place(reached - counts[name], counts[name]) });
  });
  return svg("g", {}, svg("title", {}, [label, ...lines].join("\n")), ...segments);
}

export const keyed = (name) => element("span", { className: `key ${name}` }, words.standings[name]);

/** Each row is its heading and then its cells. */
export function table(headings, rows) {
  const heading = (content, index) => element("th", { scope: "col", className: index ? "number" : "" }, content);
  const row = ([first, ...cells]) =>
    element("tr", {}, element("th", { scope: "row" }, first), cells.map((cell) => element("td", { className: "number" }, cell)));
  const head = element("thead", {}, element("tr", {}, headings.map(heading)));
  return element("div", { className: "scrolling", tabIndex: 0 }, element("table", {}, head, element("tbody", {}, rows.map(row))));
}

/** A row for each group, with a bar of its standings' shares beside its name. */
export function barTable(title, groups) {
  const bar = (group) => canvas(group.total || 1, 1, [stack(group, (x, width) => ({ x, width, y: 0, height: 1 }))]);
  const row = (group) => [
    element("div", { className: "named-bar" }, element("span", {}, group.label), bar(group)),
    ...[group.total, ...STANDINGS.map((name) => group.counts[name])].map(count),
  ];
  return table([title, words.allConversations, ...STANDINGS.map(keyed)], groups.map(row));
}

export function columnChart(groups) {
  const top = roundTop(Math.max(...groups.map((group) => group.total)));
  const column = (group, index) =>
    stack(group, (from, height) => ({ x: index + 0.12, width: 0.76, y: top - from - height, height }));
  const rules = [0, top / 2, top].map((y) => svg("line", { x1: 0, x2: groups.length, y1: y, y2: y }));
  const axis = (className, labels) =>
    element("div", { className, ariaHidden: "true" }, labels.map((label) => element("span", {}, label)));
  const ends = new Set([groups[0].label, groups.at(-1).label]);
  return element(
    "div",
    { className: "columns" },
    axis("y-axis", [top, top / 2, 0].map(count)),
    canvas(groups.length, top, [...rules, ...groups.map(column)]),
    axis("x-axis", [...ends]),
  );
}

/** A round number at or above the highest column, whose half is round too. */
function roundTop(highest) {
  const step = 2 * 10 ** Math.floor(Math.log10(Math.max(1, highest / 2)));
  return Math.max(1, Math.ceil(highest / step)) * step;
}
