// One customer's message on the page, with whatever the bot made of it.

import { bubble, chips, message, reply, typing } from "./bubbles.js";
import { element } from "./dom.js";
import { whyButton } from "./route.js";
import { textBlock } from "./text.js";

export class Turn {
  #bubble = bubble();
  #replies = element("div", { className: "replies" });
  #streamed = null;

  constructor(text, attachment) {
    this.node = element(
      "div",
      { className: "turn" },
      message("customer", attachment, this.#bubble),
      this.#replies,
    );
    this.showText(text);
  }

  showText(text, entities) {
    this.#bubble.replaceChildren(textBlock(text, entities));
    this.#bubble.hidden = !text;
  }

  /** Clears what an earlier attempt left. */
  begin({ expectReply }) {
    this.node.querySelector(".failure")?.remove();
    this.#streamed = null;
    this.#replies.replaceChildren(...(expectReply ? [typing()] : []));
  }

  showDelta(text) {
    if (!this.#streamed) {
      this.#replies.replaceChildren(reply("bot", { text: "", data: { generated: true } }));
      this.#streamed = this.#replies.querySelector(".text");
    }
    this.#streamed.append(text);
  }

  showOutcome({ text, replies, route }) {
    this.showText(text, route?.entities);
    this.#replies.replaceChildren(...replies.map((each) => reply("bot", each)));
    const choices = replies.flatMap(({ data }) => data.choices ?? []);
    if (choices.length) this.#replies.append(chips(() => choices));
    if (route && replies.length) this.#replies.append(whyButton(route));
  }

  showFailure(failure) {
    this.begin({ expectReply: false });
    this.#bubble.after(failure);
  }
}
