// Numbers, times and names as they are shown.

/** @param {number} n @param {string} noun */
export function count(n, noun) {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** @param {number} millis */
export function duration(millis) {
  if (millis < 1000) return `${Math.max(0, Math.round(millis))}\u00a0ms`;
  if (millis < 60_000) return `${(millis / 1000).toFixed(1)} s`;
  if (millis < 7_200_000) return `${Math.round(millis / 60_000)} min`;
  return `${Math.round(millis / 3_600_000)} h`;
}

/** @param {string} from @param {string} to */
export function between(from, to) {
  return duration(Date.parse(to) - Date.parse(from));
}

/** Returns the time of day, after the date if that is not today. @param {string} time */
export function moment(time) {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, { dateStyle: today ? undefined : "medium", timeStyle: "medium" });
}

/** Returns the end of an id, which is the part that differs. @param {string} id */
export function shortId(id) {
  return id.slice(-8);
}

/** @param {number} amount */
export function dollars(amount) {
  return `$${typeof amount === "number" ? amount.toLocaleString("en") : JSON.stringify(amount)}`;
}

/** @param {{call: string, subject?: string}} call */
export function callOn({ call, subject }) {
  return subject && subject !== call ? `${call} on ${subject}` : call;
}

/** Names a line, and its file unless that is the script being shown. @param {API.Site} site @param {string} [script] */
export function placeOf({ file, line }, script) {
  return line > 0 ? `line ${line}${file && file !== script ? ` of ${file}` : ""}` : "";
}
