// The desk's JSON API, for a signed-in member. Paths are relative to /v1/desk/.

import { ApiError } from "../chat/api.js";

export { ApiError };

const TIMEOUT_MS = 60_000;
const root = new URL("../../", import.meta.url);
let csrf = "";

export const apiUrl = (path) => new URL(`v1/desk/${path}`, root);
export const pageUrl = (path) => new URL(path, root);

/** Returns the response's JSON, or null if it has none. Throws an ApiError for the server's refusal. */
export async function api(method, path, body) {
  const response = await fetch(apiUrl(path), {
    method,
    headers: { "X-CSRF-Token": csrf, ...(body && { "Content-Type": "application/json" }) },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const isJson = response.headers.get("Content-Type")?.startsWith("application/json"); // not a proxy's page
  const answer = isJson && response.status !== 204 ? await response.json() : null;
  if (!response.ok) throw new ApiError(response.status, answer?.error);
  return answer;
}

/** Empty values are left out of the query. */
export function get(path, query = {}) {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value));
  return api("GET", given.size ? `${path}?${given}` : path);
}

export const post = (path, body = {}) => api("POST", path, body);

/** Returns `{name, role}`, and keeps the token that every change must carry. */
export async function readSession() {
  const session = await get("session");
  csrf = session.csrf ?? "";
  return session;
}
