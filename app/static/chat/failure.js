// Tells why a message has no reply, and offers what can be done about it.

import { ApiError } from "./api.js";
import { focusComposer, takeBack } from "./composer.js";
import { button, element } from "./dom.js";
import { phrase, words } from "./language.js";
import { settle } from "./outbox.js";
import { textBlock } from "./text.js";

const HOPELESS = ["fileLost", "tooLarge", "refused"]; // sending the same again cannot help

/** Returns the wording. There is no `error` for a message that a reload left behind. */
export function showFailure(message, error, resend) {
  const kind = kindOf(message, error);
  const canRetry = !HOPELESS.includes(kind);
  const retry = () => {
    resend();
    focusComposer();
  };
  const edit = () => {
    settle(message);
    message.turn.node.remove();
    takeBack(message);
  };
  message.turn.showFailure(
    element(
      "div",
      { className: "failure" },
      phrase("strong", () => words.failures[kind]),
      error instanceof ApiError && error.message && textBlock(error.message),
      element(
        "div",
        { className: "chips" },
        (!canRetry || message.stored === undefined) && action("edit", edit),
        canRetry && action("retry", retry),
      ),
    ),
  );
  return words.failures[kind];
}

const action = (word, onclick) =>
  button(
    "chip",
    onclick,
    phrase("span", () => words[word]),
  );

function kindOf(message, error) {
  if (message.hasFile && !message.file) return "fileLost";
  if (!(error instanceof ApiError)) return message.stored === undefined ? "offline" : "interrupted";
  if (error.status === 413) return "tooLarge";
  if (error.status === 429 || error.code === "busy") return "busy";
  return [400, 415, 422].includes(error.status) ? "refused" : "broken";
}
