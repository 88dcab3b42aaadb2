// How a conversation is named and tagged, in the queue and above its transcript.

import { element } from "../../chat/dom.js";
import { language, nameOf, words } from "../words.js";
import { titleOf } from "./intents.js";

const TONES = { urgent: "danger", high: "caution", waiting: "caution", agent: "good" };
const UNITS = { day: 86_400_000, hour: 3_600_000, minute: 60_000 };

const tag = (name, text) => element("span", { className: `tag ${TONES[name] ?? ""}` }, text);

export const subject = ({ customer, intent }) => [titleOf(intent), customer].filter(Boolean).join(" · ");

export function tags({ state, owner, priority, team }) {
  return [
    priority && tag(priority, nameOf(priority, words.priorities)),
    team && tag("team", nameOf(team)),
    tag(state, state === "agent" && owner ? words.ownedBy(owner) : words.states[state]),
  ].filter(Boolean);
}

export function age(moment) {
  const elapsed = Date.now() - new Date(moment);
  const [unit, length] = Object.entries(UNITS).find(([, length]) => elapsed >= length) ?? [
    "second",
    Infinity,
  ];
  const format = new Intl.RelativeTimeFormat(language, { numeric: "auto", style: "short" });
  return format.format(-Math.floor(elapsed / length), unit);
}
