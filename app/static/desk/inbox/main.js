// The inbox starts here. The address's fragment names the open conversation, so Back and links work.

import { openDesk, showProblem } from "../frame.js";
import inboxWords from "../words/inbox.js";
import { setUpActions } from "./actions.js";
import { openCase, refreshCase } from "./case.js";
import { loadIntents } from "./intents.js";
import { refreshQueue, setUpQueue } from "./queue.js";
import { setUpReading } from "./transcript.js";
import { nameLanguages } from "./translation.js";
import { setUpWriter } from "./writer.js";

const POLL_MS = 3_000;

const refresh = () => Promise.all([refreshQueue(), refreshCase()]).then(() => showProblem(), showProblem);

async function poll() {
  if (!document.hidden) await refresh();
  setTimeout(poll, POLL_MS);
}

const member = await openDesk(inboxWords);
await loadIntents().catch(showProblem);
nameLanguages();
setUpReading();
setUpQueue(member, refresh);
setUpActions(member, refresh);
setUpWriter(member);

const follow = () => openCase(location.hash.slice(1));
window.onhashchange = () => {
  follow();
  refresh();
};
document.onvisibilitychange = () => document.hidden || refresh();
follow();
poll();
