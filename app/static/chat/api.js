// The HTTP API. A `session` is `{conversation_id, token}`. Addresses are relative to the page.

import { readEvents } from "./events.js";

const READ_TIMEOUT_MS = 15_000;

/** The server's own refusal or failure, as opposed to a network's. */
export class ApiError extends Error {
  constructor(status, { code, message } = {}) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** Whether the error says that the conversation was deleted, or that its token no longer opens it. */
export const isGone = (error) => [401, 403, 404].includes(error.status) && Boolean(error.code);

async function request(url, options) {
  const response = await fetch(url, options);
  if (response.ok) return response;
  const body = await response.json().catch(() => ({})); // a proxy's error page is not JSON
  throw new ApiError(response.status, body.error);
}

function encode(fields, file) {
  if (!file) return { body: JSON.stringify(fields), headers: { "Content-Type": "application/json" } };
  const body = new FormData();
  for (const [name, value] of Object.entries({ ...fields, file })) body.append(name, value);
  return { body };
}

const bearer = (session) => ({ Authorization: `Bearer ${session.token}` });

/** Returns the whole response, after calling `onStart` once and `onDelta` for each piece. */
export async function postMessage({ id, text, file }, { session, language, signal, onStart, onDelta }) {
  const fields = { ...session, message_id: id, text, language, stream: true };
  const response = await request("v1/chat", { method: "POST", signal, ...encode(fields, file) });
  for await (const { name, data } of readEvents(response.body)) {
    signal.throwIfAborted();
    if (name === "start") onStart(data);
    if (name === "delta") onDelta(data.text);
    if (name === "error") throw new ApiError(500, data.error);
    if (name === "done") return data;
  }
  throw new Error("The stream ended before the reply did.");
}

export async function getMessages(session, after) {
  const url = `v1/conversations/${encodeURIComponent(session.conversation_id)}?after=${after}`;
  const signal = AbortSignal.timeout(READ_TIMEOUT_MS);
  return (await request(url, { headers: bearer(session), cache: "no-store", signal })).json();
}

export async function getAttachment(session, url) {
  return (await request(url, { headers: bearer(session) })).blob();
}
