// A change that the admin asks for: sent once, and explained beside its controls if it is refused.

import { explain, tell } from "../frame.js";

const busy = new WeakSet();

/** Returns whether `change()` went through. While it runs, others that share `callout` are ignored. */
export async function attempt(callout, change) {
  if (busy.has(callout)) return false;
  busy.add(callout);
  tell(callout);
  try {
    await change();
    return true;
  } catch (error) {
    tell(callout, () => explain(error));
    return false;
  } finally {
    busy.delete(callout);
  }
}
