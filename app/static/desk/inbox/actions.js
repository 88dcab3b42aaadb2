// What a member can do to the open conversation, and how a refusal is told.

import { byId } from "../../chat/dom.js";
import { api } from "../api.js";
import { explain, tell } from "../frame.js";
import { nameOf, words } from "../words.js";
import { current } from "./case.js";
import { queue } from "./queue.js";

let member, refresh;

export function setUpActions(signedIn, refreshAll) {
  [member, refresh] = [signedIn, refreshAll];
  for (const [name, next] of Object.entries({ claim: "box", "give-back": "subject", close: "subject" })) {
    // The button goes once it has worked, so the focus needs another place.
    byId(name).onclick = () => act("POST", `/${name}`, {}).then(() => byId(next).focus());
  }
  byId("reassign").onclick = reassign;
  byId("erase").onclick = () => ask("erase", () => act("DELETE", ""));
}

/** Returns whether it was done. `frame` words a failure's cause. */
export async function act(method, suffix, body, frame = (cause) => cause) {
  const acted = current;
  tell(byId("setback"));
  try {
    await api(method, acted.path + suffix, body);
    refresh();
    return true;
  } catch (error) {
    if (error.status === 409) await refresh(); // to learn who has it
    const { state, owner } = acted.summary;
    const isLost = error.status === 409 && state === "agent" && owner !== member.name;
    tell(byId("setback"), () => frame(isLost ? words.taken(owner) : explain(error)));
    return false;
  }
}

function ask(name, onConfirm) {
  const dialog = byId(`${name}-dialog`);
  dialog.querySelector("[data-cancel]").onclick = () => dialog.close();
  dialog.querySelector("form").onsubmit = onConfirm;
  dialog.showModal();
}

function reassign() {
  const { team, owner, priority } = current.summary;
  const before = { team: team ?? "", agent: owner ?? "", priority: priority ?? "normal" };
  const fields = byId("reassign-dialog").querySelector("form").elements;
  const fill = (name, values, label) => {
    const options = [...new Set([...values, before[name]])].map((value) => new Option(label(value), value));
    fields[name].replaceChildren(...options);
    fields[name].value = before[name];
  };
  fill("team", queue.teams, nameOf);
  fill("agent", ["", ...queue.agents], (name) => name || words.anyAgent);
  fill("priority", Object.keys(words.priorities), (name) => words.priorities[name]);
  fields.team.onchange = () => (fields.agent.value = ""); // another team takes it from its own queue
  ask("reassign", () => {
    const chosen = Object.keys(before).map((name) => [name, fields[name].value || null]);
    act("POST", "/reassign", Object.fromEntries(chosen));
  });
}
