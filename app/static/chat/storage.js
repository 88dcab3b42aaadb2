// What survives a reload. Where the browser refuses storage, the chat works and forgets.

function slot(area, name) {
  const key = `sangdam.${name}`;
  return {
    get() {
      try {
        return JSON.parse(window[area].getItem(key));
      } catch {
        return null;
      }
    },
    set(value) {
      try {
        window[area].setItem(key, JSON.stringify(value));
      } catch {
        // Blocked or full.
      }
    },
  };
}

export const savedLanguage = slot("localStorage", "language");
export const savedSession = slot("localStorage", "session");
export const savedSeen = slot("localStorage", "seen");

// Unsent text is not yet masked and may hold a card number, so it goes when the tab closes.
export const savedDraft = slot("sessionStorage", "draft");
export const savedOutbox = slot("sessionStorage", "outbox");
