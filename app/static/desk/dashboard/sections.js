// The dashboard's cards.

import { element } from "../../chat/dom.js";
import { inLanguage, nameOf, words } from "../words.js";
import { barTable, columnChart, keyed, STANDINGS, table } from "./charts.js";
import { count, dayName, duration, languageName, share } from "./formats.js";

const FIRST_ROWS = 10;
const FORMULA_ORDER = ["handed_off", "solved", "active", "unconfirmed", "abandoned"];

const card = (title, ...content) =>
  element("section", { className: "card stack", ariaLabel: title }, element("h2", {}, title), ...content);
const note = (text) => element("p", { className: "muted" }, text);
const folded = (summary, content) => element("details", {}, element("summary", {}, summary), content);
const labelled = (groups, label) =>
  groups.map((group) => ({ ...group, label: group.name === null ? words.noneFound : label(group.name) }));

/** `titles` maps an intent's name to its titles by language. */
export function sections(figures, titles) {
  if (!figures.total) return [element("p", { className: "card empty" }, words.emptyPeriod), formula(figures)];
  const days = labelled(figures.days, dayName);
  return [
    totals(figures),
    card(words.overTime, columnChart(days), folded(words.asTable, barTable(words.day, days))),
    element("div", { className: "pair" }, waiting(figures.waiting), formula(figures)),
    breakdown("intent", labelled(figures.intents, (name) => inLanguage(titles.get(name) ?? {}) ?? nameOf(name))),
    breakdown("language", labelled(figures.languages, languageName)),
    breakdown("sentiment", labelled(figures.sentiments, (name) => nameOf(name, words.sentiments))),
  ];
}

function totals({ counts, total }) {
  const tile = (name) =>
    element(
      "div",
      { className: "card" },
      element("dt", {}, keyed(name)),
      element("dd", { className: "share" }, share(counts[name], total)),
      element("dd", { className: "muted" }, words.outOf(count(counts[name]), count(total))),
    );
  return element("dl", { className: "totals" }, STANDINGS.map(tile));
}

function breakdown(kind, groups) {
  const [first, rest] = [groups.slice(0, FIRST_ROWS), groups.slice(FIRST_ROWS)];
  const more = rest.length > 0 && folded(words.moreRows(count(rest.length)), barTable(words.kinds[kind], rest));
  return card(words.byKind[kind], barTable(words.kinds[kind], first), more);
}

function waiting({ replied, still_waiting, never_replied, taken_over }) {
  const row = (label, waits) => [label, count(waits.count), ...[waits.median, waits.p90, waits.longest].map(duration)];
  return card(
    words.waitingTime,
    table(words.waitHeadings, [row(words.gotReply, replied), row(words.stillWaiting, still_waiting)]),
    note(words.withoutWait(count(never_replied), count(taken_over))),
    note(words.waitRule),
  );
}

function formula({ active_minutes }) {
  const rules = words.standingRules(active_minutes);
  const line = (name) => element("li", {}, keyed(name), " ", element("span", { className: "muted" }, rules[name]));
  return card(words.formula, note(words.formulaLead), element("ol", {}, FORMULA_ORDER.map(line)));
}
