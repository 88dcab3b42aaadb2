// The bot's intents by title, and the correction of the one that it read in a message.

import { button, element } from "../../chat/dom.js";
import { get, post } from "../api.js";
import { explain, tell } from "../frame.js";
import { inLanguage, nameOf, phrase, worded, words } from "../words.js";

const RIVALS_SHOWN = 3;
const titles = new Map();

export async function loadIntents() {
  const { intents } = await get("intents");
  for (const { name, title } of intents) titles.set(name, title);
}

export function titleOf(intent) {
  if (!intent) return words.noTopic;
  return inLanguage(titles.get(intent)) ?? nameOf(intent, words.skills);
}

/** What the bot read, its next guesses as buttons, and a list of all. `path` is the conversation's. */
export function correction({ number, data }, path) {
  const reading = element("span", { role: "status" });
  const rivals = element("span", { className: "rivals" });
  const all = element("select", { className: "plain" });
  const failure = element("p", { className: "callout caution", role: "alert", hidden: true });
  const save = button(
    "rival",
    () => correct(all.value),
    phrase("span", () => words.save),
  );
  let { corrected } = data;

  function draw() {
    const intent = corrected ?? data.route?.intent;
    reading.textContent = (corrected ? words.correctedTo : words.readAs)(titleOf(intent));
    reading.hidden = !corrected && !data.route; // the bot reads nothing after a hand-off
    reading.className = corrected ? "tag good" : "";
    const guesses = (data.route?.ranking ?? []).map((ranked) => ranked.intent);
    const others = guesses.filter((name) => name !== intent && titles.has(name)).slice(0, RIVALS_SHOWN);
    rivals.replaceChildren(...others.map((name) => button("rival", () => correct(name), titleOf(name))));
    const options = [...titles.keys()].map((name) => new Option(titleOf(name), name));
    options.sort((a, b) => a.text.localeCompare(b.text));
    all.replaceChildren(new Option(words.correct, ""), ...options);
    all.ariaLabel = words.allIntents;
    save.hidden = true;
  }

  async function correct(intent) {
    try {
      await post(`${path}/messages/${number}/intent`, { intent });
      corrected = intent;
      tell(failure);
      draw();
      all.focus();
    } catch (error) {
      tell(failure, () => explain(error));
    }
  }

  // An arrow key changes a list's value too, and must not teach the bot each intent on the way.
  all.onchange = () => (save.hidden = !all.value);
  return worded(element("div", { className: "correction" }, reading, rivals, all, save, failure), draw);
}
