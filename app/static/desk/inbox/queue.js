// The list of conversations, in the server's order: most urgent, then oldest.

import { byId, element } from "../../chat/dom.js";
import { get } from "../api.js";
import { nameOf, worded, words } from "../words.js";
import { age, subject, tags } from "./labels.js";

const LIMIT = 100;
const list = byId("waiting");
const filters = byId("filters").elements;
let views;
let lastRequest = 0;

/** The server's latest answer. */
export let queue = { conversations: null, teams: [], agents: [] };

export function setUpQueue(member, refresh) {
  views = { open: {}, mine: { owner: member.name }, withBot: { state: "bot" }, closed: { state: "closed" } };
  byId("filters").onchange = refresh;
  worded(list, draw);
}

export async function refreshQueue() {
  const request = ++lastRequest;
  const query = { ...views[filters.view.value], team: filters.team.value, limit: LIMIT };
  const answer = await get("conversations", query);
  if (request !== lastRequest) return; // the filters may have changed since
  queue = answer;
  draw();
}

export const entryOf = (id) => [...list.querySelectorAll("a")].find((link) => link.dataset.id === id);

function draw() {
  const { conversations, teams } = queue;
  const team = filters.team.value;
  const options = [...new Set([...teams, team])]
    .filter(Boolean)
    .map((name) => new Option(nameOf(name), name));
  redraw(filters.team, [new Option(words.allTeams, ""), ...options], () => (filters.team.value = team));
  if (!conversations) return;
  const focused = document.activeElement.dataset.id;
  redraw(list, conversations.map(entry), () => focused && entryOf(focused)?.focus({ preventScroll: true }));
  byId("count").textContent = (conversations.length < LIMIT ? words.count : words.first)(
    conversations.length,
  );
  byId("nobody").hidden = conversations.length > 0;
}

/** Most polls change nothing, and must not close an open menu or swallow a click. */
function redraw(parent, children, restore) {
  const same = (child, place) => child.isEqualNode(parent.children[place]);
  if (children.length === parent.children.length && children.every(same)) return;
  parent.replaceChildren(...children);
  restore();
}

function entry(conversation) {
  const { id, state, preview, handed_off_at, updated_at } = conversation;
  const since = (state === "waiting" && handed_off_at) || updated_at;
  const link = element(
    "a",
    { href: `#${id}`, ariaCurrent: location.hash === `#${id}` ? "true" : null },
    element("strong", {}, subject(conversation)),
    element("time", { dateTime: since }, age(since)),
    element("p", { className: "preview", dir: "auto" }, preview),
    element("p", { className: "row" }, tags(conversation)),
  );
  link.dataset.id = id;
  return element("li", {}, link);
}
