// Messages that have no reply yet. Text and id outlive a reload, so that a retry is answered once.

import { fileView } from "./attachment.js";
import { savedOutbox } from "./storage.js";
import { Turn } from "./turn.js";

/** `{id, text, file, hasFile, stored, turn}`. `stored` is the server's copy of the text, once it has one. */
export const outbox = new Set(savedOutbox.get()?.map((saved) => ({ ...saved, turn: new Turn(saved.text) })));

export function enter(text, file) {
  const message = {
    id: newId(),
    text,
    file,
    hasFile: Boolean(file),
    turn: new Turn(text, file && fileView(file)),
  };
  outbox.add(message);
  save();
  return message;
}

export function markStored(message, text) {
  message.stored = text;
  save();
}

export function settle(message) {
  outbox.delete(message);
  save();
}

function save() {
  savedOutbox.set([...outbox].map(({ id, text, hasFile, stored }) => ({ id, text, hasFile, stored })));
}

// The server recognises a repeated first message only by a version 4 UUID, and crypto.randomUUID does not
// exist on plain http.
function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  bytes[6] = (bytes[6] & 0x0f) | 0x40;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
