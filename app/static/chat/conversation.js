// One conversation with the server. Sending and catching up take turns in one queue, so they never race.

import { announce } from "./announcer.js";
import { getAttachment, getMessages, isGone, postMessage } from "./api.js";
import { showFailure } from "./failure.js";
import { language, words } from "./language.js";
import { enter, markStored, outbox, settle } from "./outbox.js";
import { showState } from "./presence.js";
import { savedSession } from "./storage.js";
import * as transcript from "./transcript.js";

// A person may take over from the bot unasked, so the page also looks then, but rarely.
const POLL_MS = { bot: 20_000, waiting: 2_500, agent: 2_500, closed: 20_000 };

export class Conversation {
  #session = savedSession.get();
  #state = "bot";
  #cursor = 0;
  #historyIsDrawn = !this.#session;
  #queue = Promise.resolve();
  #ending = new AbortController();
  #timer;

  constructor() {
    transcript.clear();
    for (const message of outbox) {
      transcript.addTurn(message.turn);
      this.#fail(message);
    }
    this.#setState("bot");
    this.catchUp();
  }

  send(text, file) {
    this.#submit(enter(text, file));
  }

  catchUp() {
    this.#enqueue(() => this.#fetchNews());
  }

  /** Stops the work in progress and forgets the conversation. The server keeps it. */
  end() {
    this.#ending.abort();
    clearTimeout(this.#timer);
    outbox.forEach(settle);
    savedSession.set(null);
  }

  get #ended() {
    return this.#ending.signal.aborted;
  }

  #enqueue(job) {
    this.#queue = this.#queue.then(() => this.#ended || job()).catch(reportError);
  }

  #submit(message) {
    message.turn.begin({ expectReply: false });
    transcript.addTurn(message.turn);
    this.#enqueue(() => this.#deliver(message));
  }

  async #deliver(message) {
    const { turn } = message;
    if (this.#state === "closed") this.#startAfresh("restarted", turn);
    turn.begin({ expectReply: this.#state === "bot" });
    try {
      const response = await postMessage(message, {
        session: this.#session,
        language,
        signal: this.#ending.signal,
        onStart: ({ conversation_id, token, text }) => {
          this.#setSession({ conversation_id, token });
          markStored(message, text);
          turn.showText(text);
        },
        onDelta: (text) => turn.showDelta(text),
      });
      settle(message);
      turn.showOutcome(response);
      for (const reply of response.replies) announceReply("bot", reply);
      this.#setState(response.state);
    } catch (error) {
      if (this.#ended) return;
      if (this.#session && isGone(error)) {
        this.#startAfresh("expired", turn);
        await this.#deliver(message);
      } else {
        announce(this.#fail(message, error));
      }
    }
  }

  #fail(message, error) {
    return showFailure(message, error, () => this.#submit(message));
  }

  async #fetchNews() {
    if (!this.#session) return;
    try {
      const { state, messages } = await getMessages(this.#session, this.#cursor);
      if (this.#ended) return;
      if (this.#historyIsDrawn) this.#drawAgentMessages(messages);
      else this.#drawHistory(messages);
      this.#cursor = messages.at(-1)?.number ?? this.#cursor;
      this.#setState(state);
    } catch (error) {
      if (this.#ended) return;
      if (isGone(error)) return this.#startAfresh("expired", [...outbox][0]?.turn);
      if (!this.#historyIsDrawn) transcript.setNotice(() => words.historyLate);
      this.#pollLater();
    }
  }

  /** The customer's messages and the bot's were drawn as they were sent. */
  #drawAgentMessages(messages) {
    for (const message of messages.filter(({ role }) => role === "agent")) {
      transcript.addHistory([message]);
      announceReply("agent", message);
    }
  }

  #drawHistory(messages) {
    const session = this.#session;
    const last = messages.at(-1);
    // What the server stored is drawn from its history, except a last message whose reply can be retried.
    const unanswered = last?.role === "customer" && !last.data.attachment;
    const cutOff = unanswered && [...outbox].find(({ stored }) => stored === last.text);
    for (const message of outbox) if (message.stored !== undefined && message !== cutOff) settle(message);
    transcript.clear();
    transcript.addHistory(cutOff ? messages.slice(0, -1) : messages, (url) => getAttachment(session, url));
    for (const { turn } of outbox) transcript.addTurn(turn);
    this.#historyIsDrawn = true;
  }

  /** What is on the page stays, above a notice. `turn` is the first of the new conversation. */
  #startAfresh(notice, turn) {
    this.#setSession(null);
    this.#cursor = 0;
    this.#historyIsDrawn = true;
    this.#setState("bot");
    transcript.setNotice(() => words[notice], turn);
    announce(words[notice]);
  }

  #setSession(session) {
    this.#session = session;
    savedSession.set(session);
  }

  #setState(state) {
    this.#state = state;
    showState(state);
    this.#pollLater();
  }

  #pollLater() {
    clearTimeout(this.#timer);
    // A hidden page rests; main.js catches up when it is shown again.
    const delay = this.#historyIsDrawn ? POLL_MS[this.#state] : POLL_MS.waiting;
    this.#timer = setTimeout(() => document.hidden || this.catchUp(), delay);
  }
}

function announceReply(role, { text }) {
  announce(`${words.speakers[role]}: ${text}`);
}
