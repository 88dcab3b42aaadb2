// The groups of unanswered messages, each with the ways to label it.

import { announce } from "../../chat/announcer.js";
import { button, byId, element } from "../../chat/dom.js";
import { get, post } from "../api.js";
import { phrase, worded, words } from "../words.js";
import { attempt } from "./attempt.js";
import { addIntent, listIntents, loadIntents, OUT_OF_SCOPE, titleOf } from "./intents.js";
import { askForIntent } from "./new-intent.js";
import { refreshVersions } from "./versions.js";

const GROUPS_AT_ONCE = 10;
const LEAST_CONFIDENCE = 0.02; // a longer shot would only invite a wrong label
const list = byId("groups");
let unshown = [];
let unanswered = 0;

export async function loadGroups() {
  const [queue] = await Promise.all([get("learning/groups"), loadIntents()]);
  ({ unanswered, groups: unshown } = queue);
  list.replaceChildren();
  showMore(GROUPS_AT_ONCE);
}

function showMore(count) {
  list.append(...unshown.splice(0, count).map(groupCard));
  byId("more").hidden = !unshown.length;
  byId("unanswered").replaceChildren(phrase("span", () => words.unansweredCount(unanswered)));
}

byId("more").onclick = () => showMore(GROUPS_AT_ONCE);

function groupCard({ messages, suggestions }) {
  const boxes = messages.map(() => element("input", { type: "checkbox", checked: true }));
  const ticked = () => messages.filter((_, index) => boxes[index].checked);
  const refusal = element("p", { className: "callout danger", role: "alert", hidden: true });

  async function label(intent, newIntent) {
    const chosen = ticked();
    const left = messages.filter((message) => !chosen.includes(message));
    const places = chosen.map(({ conversation_id, number }) => ({ conversation_id, number }));
    await post("learning/labels", { messages: places, intent, new_intent: newIntent });
    if (newIntent) {
      addIntent(intent, newIntent.title);
      list.querySelectorAll("select").forEach(listIntents);
    }
    announce(words.labelled(chosen.length, titleOf(intent)));
    unanswered -= chosen.length;
    // What did not belong stays in view, to be given a label of its own.
    if (left.length) card.after(groupCard({ messages: left, suggestions }));
    showMore(left.length ? 0 : 1);
    (card.nextElementSibling ?? byId("groups-title")).focus({ preventScroll: true });
    card.remove();
    refreshVersions();
  }

  const choose = (intent) => attempt(refusal, () => label(intent));
  const controls = labelControls(suggestions, choose, () => askForIntent(label));
  const rows = messages.map(({ text }, index) =>
    element("li", {}, element("label", {}, boxes[index], element("span", { dir: "auto" }, text))),
  );
  const card = element(
    "article",
    { className: "card stack group", tabIndex: -1, onchange: () => (controls.disabled = !ticked().length) },
    phrase("h2", () => words.groupSize(messages.length)),
    element("ul", {}, rows),
    controls,
    refusal,
  );
  return card;
}

function labelControls(suggestions, choose, makeIntent) {
  // The second click of a double click would land on the next group, which has moved up by then.
  const action = (wording, act, ...rest) =>
    button("button", (click) => click.detail < 2 && act(), phrase("span", wording), ...rest);
  const likely = suggestions.filter(({ confidence }) => confidence >= LEAST_CONFIDENCE);
  const suggested = likely.map(({ intent, confidence }) =>
    action(
      () => titleOf(intent),
      () => choose(intent),
      element("small", {}, `${Math.round(100 * confidence)}%`),
    ),
  );
  const select = worded(element("select", { required: true }), listIntents);
  const onsubmit = (event) => {
    event.preventDefault();
    choose(select.value);
  };
  return element(
    "fieldset",
    {},
    phrase("legend", () => words.labelAs),
    likely.length && element("div", { className: "row suggested" }, suggested),
    element(
      "form",
      { className: "row", onsubmit },
      select,
      phrase("button", () => words.applyLabel, { className: "button" }),
      action(() => words.outOfScope, () => choose(OUT_OF_SCOPE)),
      action(() => words.newIntent, makeIntent),
    ),
  );
}
