// The sign-in page.

import { byId } from "../chat/dom.js";
import { pageUrl, post } from "./api.js";
import { explain, tell, wordPage } from "./frame.js";
import { words } from "./words.js";
import signInWords from "./words/sign-in.js";

wordPage(signInWords);

byId("sign-in").onsubmit = async (event) => {
  event.preventDefault();
  tell(byId("refusal"));
  try {
    await post("session", { name: byId("name").value.trim(), password: byId("password").value });
    location.replace(pageUrl(`desk${location.hash}`)); // a link to a conversation survives signing in
  } catch (error) {
    tell(byId("refusal"), () => words.refusals[error.status] ?? explain(error));
    byId("password").select();
  }
};
