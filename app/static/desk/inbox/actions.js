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
  // Each of these buttons goes once it has worked, so the focus needs another place.
  const change = (suffix, next) => act("POST", suffix, {}).then((isDone) => isDone && byId(next).focus());
  byId("claim").onclick = () => change("/claim", "box");
  byId("give-back").onclick = () => change("/give-back", "subject");
  byId("close").onclick = () => change(`/close?seen=${current.cursor}`, "subject");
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
    const isConflict = error.code === "conflict";
    if (isConflict) await refresh(); // to learn who has it, or what is new
    const { owner } = acted.summary;
    const conflict = () => (owner && owner !== member.name ? words.taken(owner) : words.changed);
    tell(byId("setback"), () => frame(isConflict ? conflict() : explain(error)));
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
  const before = { team, agent: owner ?? "", priority };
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
  ask("reassign", async () => {
    const [team, agent, priority] = Object.keys(before).map((name) => fields[name].value);
    // Apart, because a team that comes with a priority does not release its agent.
    if (priority !== before.priority && !(await act("POST", "/reassign", { priority }))) return;
    if (team !== before.team || agent !== before.agent) act("POST", "/reassign", { team, agent });
  });
}
