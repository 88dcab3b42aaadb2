// The reply or note being written. Its text leaves the box only once the server has it.

import { button, byId, element } from "../../chat/dom.js";
import { onEnter } from "../../chat/enter.js";
import { get } from "../api.js";
import { phrase, worded, words } from "../words.js";
import { act } from "./actions.js";
import { current, news } from "./case.js";
import { translateInto } from "./translation.js";

const BLANK = /\{\w+\}/; // a detail that an answer lacks: selected, so that typing fills it in
const [form, box, rendering, answers, target] = ["writer", "box", "rendering", "answers", "target"].map(byId);
const { mode } = form.elements;
const attempts = new Map(); // a message sent again keeps its id, so that the customer gets it once
let author;
let isSending = false;

// A draft belongs to one conversation and one mode, so a note cannot turn into a reply. It is not yet
// masked, so it goes when the tab closes.
const draftKey = () => `sangdam.desk.${author}.${current?.id}.${mode.value}`;

export function setUpWriter(member) {
  author = member.name;
  box.oninput = changed;
  onEnter(box, () => form.requestSubmit());
  for (const radio of mode) radio.onchange = showDraft;
  form.onsubmit = (event) => {
    event.preventDefault();
    if (box.value.trim() && !isSending) send();
  };
  byId("translate").onclick = () => {
    if (box.value.trim()) translateInto(rendering, box.value, target.value, offerTranslation);
  };
  news.addEventListener("opened", () => {
    mode.value = "reply";
    target.value = current.summary.language;
    target.value ||= "en";
    answers.hidden = true;
    showDraft();
  });
  news.addEventListener("asked", () => showAnswers().catch(() => (answers.hidden = true)));
}

function showDraft() {
  worded(box, () => {
    box.placeholder = box.ariaLabel = words.prompts[mode.value];
    byId("send").textContent = words.verbs[mode.value];
  });
  box.value = sessionStorage.getItem(draftKey()) ?? "";
  changed();
}

function changed() {
  if (box.value) sessionStorage.setItem(draftKey(), box.value);
  else sessionStorage.removeItem(draftKey());
  rendering.replaceChildren();
  for (const name of ["send", "translate"]) byId(name).ariaDisabled = !box.value.trim();
}

async function send() {
  box.blur(); // ends a composition, whose last syllable would otherwise open the next message
  box.focus();
  const [key, written] = [draftKey(), box.value];
  const attempt = key + written;
  if (!attempts.has(attempt)) attempts.set(attempt, crypto.getRandomValues(new Uint32Array(4)).join("-"));
  const body = { text: written.trim(), ...(mode.value === "reply" && { message_id: attempts.get(attempt) }) };
  isSending = true;
  const isSent = await act("POST", `/${mode.value}`, body, (cause) => words.notSent(cause));
  isSending = false;
  if (!isSent) return;
  attempts.delete(attempt);
  const draft = sessionStorage.getItem(key) ?? "";
  if (draft.startsWith(written)) sessionStorage.setItem(key, draft.slice(written.length)); // typed since
  if (key === draftKey()) showDraft();
}

function write(text, start = box.selectionStart, end = box.selectionEnd) {
  box.setRangeText(text, start, end, "end");
  const blank = BLANK.exec(text);
  if (blank) box.setSelectionRange(start + blank.index, start + blank.index + blank[0].length);
  changed();
  box.focus();
}

function offerTranslation(translation) {
  const label = phrase("span", () => words.useTranslation);
  return button("button", () => write(translation, 0, box.value.length), label);
}

async function showAnswers() {
  const asked = current;
  const help = await get(`${asked.path}/help`);
  if (asked !== current) return;
  const cards = help.answers.map(({ title, text }) => {
    const card = button("answer", () => write(text), element("strong", {}, title), element("span", {}, text));
    return Object.assign(card, { title: text });
  });
  answers.replaceChildren(...cards);
  answers.hidden = !cards.length;
}
