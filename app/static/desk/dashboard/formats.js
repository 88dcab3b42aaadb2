// Numbers, days and durations in the language of the interface.

import { language, words } from "../words.js";

export const count = (number) => number.toLocaleString(language);

export const share = (part, whole) =>
  whole ? (part / whole).toLocaleString(language, { style: "percent", maximumFractionDigits: 1 }) : "–";

export const dayName = (isoDate) =>
  new Date(isoDate).toLocaleDateString(language, { dateStyle: "medium", timeZone: "UTC" });

/** In its two largest units, as in "3 h 20 min". */
export function duration(seconds) {
  if (seconds === null) return "–";
  const whole = Math.max(0, Math.round(seconds));
  const amounts = [whole / 86400, (whole / 3600) % 24, (whole / 60) % 60, whole % 60].map(Math.floor);
  const first = whole ? amounts.findIndex(Boolean) : amounts.length - 1;
  const parts = amounts.map((amount, unit) => (amount || unit === first) && amount + words.timeUnits[unit]);
  return parts.slice(first, first + 2).filter(Boolean).join(" ");
}

export const languageName = (code) => new Intl.DisplayNames([language], { type: "language" }).of(code);
