// What survives a reload. Where the browser refuses storage, the chat works and forgets.

let borrowed = null;

/** Many browsers refuse a frame from another site its own storage, so it keeps things with the shop's page. */
export function borrowStorage(kept, keep) {
  borrowed = {
    getItem: (key) => kept[key] ?? null,
    setItem(key, value) {
      kept[key] = value;
      keep(key, value);
    },
  };
}

const lasting = () => borrowed ?? localStorage;
const thisTab = () => sessionStorage;

function slot(area, name) {
  const key = `sangdam.${name}`;
  return {
    get() {
      try {
        return JSON.parse(area().getItem(key));
      } catch {
        return null;
      }
    },
    set(value) {
      try {
        area().setItem(key, JSON.stringify(value));
      } catch {
        // Blocked or full.
      }
    },
  };
}

export const savedLanguage = slot(lasting, "language");
export const savedSession = slot(lasting, "session");
export const savedSeen = slot(lasting, "seen");

// Unsent text is not yet masked and may hold a card number, so it goes when the tab closes, and is never
// left with a shop's page.
export const savedDraft = slot(thisTab, "draft");
export const savedOutbox = slot(thisTab, "outbox");
