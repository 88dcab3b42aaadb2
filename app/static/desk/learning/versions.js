// Retraining, and the bot's versions: switch, roll back and export.

import { announce } from "../../chat/announcer.js";
import { button, byId, element } from "../../chat/dom.js";
import { apiUrl, get, post } from "../api.js";
import { showProblem, tell } from "../frame.js";
import { language, nameOf, phrase, words } from "../words.js";
import { attempt } from "./attempt.js";
import { comparisonTable, hasGoneQuiet } from "./comparison.js";

const TRAINING_POLL_MS = 1000;
const IDLE_POLL_MS = 15_000; // agents correct intents, and another admin may switch
let timer, active, onActive, shown;
let asked = 0;

/** Keeps the versions up to date. Calls `callback` at first, and whenever another version starts to serve. */
export function watchVersions(callback) {
  onActive = callback;
  byId("retrain").onclick = () => change("retrain");
  byId("roll-back").onclick = () => change("rollback");
  refreshVersions();
}

export async function refreshVersions() {
  const request = ++asked;
  clearTimeout(timer);
  const state = await get("learning").catch(showProblem);
  if (request !== asked) return;
  timer = setTimeout(refreshVersions, state?.training.state === "running" ? TRAINING_POLL_MS : IDLE_POLL_MS);
  if (!state) return;
  showProblem();
  showTraining(state);
  tell(byId("roll-back"), state.rollback_to && (() => words.rollBack(state.rollback_to)));
  showVersions(state.versions);
}

async function change(path) {
  await attempt(byId("version-refusal"), () => post(`learning/${path}`).finally(refreshVersions));
}

function showTraining({ pending_labels, pending_intents, training: { state, error } }) {
  const notes = { running: () => words.training, failed: () => words.trainingFailed(error ?? "") };
  tell(byId("pending"), () => words.pending(pending_labels, pending_intents.length));
  tell(byId("training"), notes[state]);
  byId("training").classList.toggle("danger", state === "failed");
  byId("retrain").disabled = state === "running";
}

function showVersions(versions) {
  if (shown === JSON.stringify(versions)) return; // redrawing would take the focus away
  shown = JSON.stringify(versions);
  byId("versions").replaceChildren(...versions.map(versionCard));

  const serving = versions.find((version) => version.active)?.number;
  if (serving === active) return;
  if (active) announce(words.switched(serving));
  active = serving;
  onActive();
}

function versionCard({ number, origin, author, created_at, active, headline, comparison }, position) {
  const made = () => new Date(created_at).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  const activate = () => change(`versions/${number}/activate`);
  const download = { className: "button", href: apiUrl(`learning/versions/${number}/export`), download: "" };
  return element(
    "article",
    { className: "card stack version" },
    element(
      "header",
      { className: "row" },
      phrase("h2", () => words.version(number)),
      active && phrase("span", () => words.serving, { className: "tag good" }),
      phrase("p", () => [nameOf(origin, words.origins), author, made()].filter(Boolean).join(" · "), {
        className: "muted",
      }),
    ),
    headline && element("p", { lang: "en" }, headline),
    comparison && hasGoneQuiet(comparison) && phrase("p", () => words.goneQuiet, { className: "callout caution" }),
    comparison && comparisonTable(number, comparison, position === 0),
    element(
      "div",
      { className: "row" },
      !active && button(position ? "button" : "button primary", activate, phrase("span", () => words.switchTo)),
      phrase("a", () => words.exportVersion, download),
    ),
  );
}
