// The dashboard page: which period it shows, and fetching its figures.

import { byId } from "../../chat/dom.js";
import { apiUrl, get } from "../api.js";
import { openDesk, showProblem } from "../frame.js";
import { worded, words } from "../words.js";
import dashboardWords from "../words/dashboard.js";
import { count } from "./formats.js";
import { sections } from "./sections.js";

const time_zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
let latest;

await openDesk(dashboardWords);
const titles = get("intents").then(
  ({ intents }) => new Map(intents.map(({ name, title }) => [name, title])),
  () => new Map(), // the intents' names will do
);

async function show(period) {
  const request = (latest = get("dashboard", { ...period, time_zone }));
  try {
    const [figures, known] = await Promise.all([request, titles]);
    if (request === latest) draw(figures, known);
  } catch (error) {
    if (request === latest) showProblem(error);
  }
}

function draw(figures, known) {
  const { start, end, total } = figures;
  showProblem();
  byId("start").value = start;
  byId("end").value = end;
  byId("export").href = apiUrl(`dashboard.csv?${new URLSearchParams({ start, end, time_zone })}`);
  worded(byId("scope"), (node) => (node.textContent = words.periodScope(count(total), time_zone)));
  worded(byId("figures"), (node) => node.replaceChildren(...sections(figures, known)));
}

byId("period").onsubmit = (event) => {
  event.preventDefault();
  const period = { start: byId("start").value, end: byId("end").value };
  if (period.start > period.end) [period.start, period.end] = [period.end, period.start];
  history.replaceState(null, "", `?${new URLSearchParams(period)}`); // so that a reload or a link keeps it
  show(period);
};

show(Object.fromEntries(new URLSearchParams(location.search)));
