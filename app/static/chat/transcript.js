// The scrolling list of messages. It follows the newest one unless the reader has scrolled up.

import { attachmentView } from "./attachment.js";
import { greeting, reply } from "./bubbles.js";
import { byId } from "./dom.js";
import { phrase } from "./language.js";
import { Turn } from "./turn.js";

const NEAR_END_PX = 48;
const scroller = byId("scroller");
const list = byId("transcript");
let following = true;
let lastTop = 0;

// Growing content also moves the end away, so only a move upwards counts as leaving it.
scroller.onscroll = () => {
  const { scrollTop, scrollHeight, clientHeight } = scroller;
  following = scrollHeight - scrollTop - clientHeight < NEAR_END_PX || (following && scrollTop >= lastTop);
  lastTop = scrollTop;
};

const resizes = new ResizeObserver(() => {
  if (following) scroller.scrollTop = scroller.scrollHeight;
});
resizes.observe(list);
resizes.observe(scroller);

export function clear() {
  list.replaceChildren(greeting());
}

/** Puts a notice before `turn`, or else at the end, in place of any that is there. */
export function setNotice(wording, turn) {
  const notice = list.insertBefore(phrase("p", wording, { className: "notice" }), turn?.node ?? null);
  if (notice.previousElementSibling.matches(".notice")) notice.previousElementSibling.remove();
}

/** Choices were offered for the message before, so they go. */
export function addTurn(turn) {
  for (const choices of list.querySelectorAll(".choices")) choices.remove();
  following = true;
  list.append(turn.node);
}

/** Draws stored messages. `download(url)` gives an attachment's content. */
export function addHistory(messages, download) {
  for (const { role, text, data, replies } of withReplies(messages)) {
    if (role !== "customer") {
      list.append(reply(role, { text, data }));
      continue;
    }
    const { attachment, route } = data;
    const turn = new Turn(text, attachment && attachmentView(attachment, () => download(attachment.url)));
    addTurn(turn);
    turn.showOutcome({ text, replies, route });
  }
}

/** Moves each of the bot's messages under the customer's message that it follows. */
function withReplies(messages) {
  const grouped = [];
  for (const each of messages) {
    const last = grouped.at(-1);
    if (each.role === "bot" && last?.role === "customer") last.replies.push(each);
    else grouped.push({ ...each, replies: [] });
  }
  return grouped;
}
