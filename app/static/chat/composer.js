// The message being written: its text and its one attachment.

import { announce } from "./announcer.js";
import { fileView } from "./attachment.js";
import { byId } from "./dom.js";
import { onEnter } from "./enter.js";
import { onFiles } from "./files.js";
import { phrase, worded, words } from "./language.js";
import { savedDraft } from "./storage.js";

const form = byId("composer");
const box = byId("box");
let file = null;

const isEmpty = () => !file && !box.value.trim();

export function setUpComposer(send) {
  worded(box, () => (box.placeholder = words.placeholder));
  box.value = savedDraft.get() ?? "";
  box.oninput = changed;
  window.addEventListener("resize", fitText);
  onEnter(box, () => form.requestSubmit());
  onFiles(receive);
  byId("detach").onclick = () => {
    attach(null);
    focusComposer();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    if (isEmpty()) return;
    box.blur(); // ends a composition, whose last syllable would otherwise open the next message
    send(box.value.trim(), file);
    box.value = "";
    attach(null);
    box.focus();
  };
  changed();
}

/** Takes back an unsent message, ahead of anything typed since. */
export function takeBack(message) {
  box.value = [message.text, box.value].filter(Boolean).join("\n");
  attach(message.file ?? file);
  box.focus();
}

/** On a touch screen the box would raise the keyboard over the reply, so the transcript takes the focus. */
export function focusComposer() {
  (matchMedia("(pointer: coarse)").matches ? byId("scroller") : box).focus({ focusVisible: false });
}

function receive([first, ...others]) {
  attach(first);
  const wording = () => (others.length ? words.onlyOneFile : words.attached)(first.name);
  if (others.length) byId("preview").append(phrase("p", wording, { className: "note" }));
  announce(wording());
  focusComposer();
}

function attach(chosen) {
  file = chosen;
  byId("attached").hidden = !file;
  byId("preview").replaceChildren(file ? fileView(file) : "");
  changed();
}

function changed() {
  savedDraft.set(box.value);
  byId("send").setAttribute("aria-disabled", isEmpty());
  fitText();
}

function fitText() {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight}px`;
}
