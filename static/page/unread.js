// Marks the mail that is new since the reader's last visit. Times here are in minutes.
//
// Mail reaches a site some time after its date. So "new" is not later than the reader's
// clock was, but later than the newest mail that the reader was shown, where that is known.
import { n, t } from "../translate.js";
import { all, load, make, one, root, save, thread, threadOf } from "./dom.js";
import { way } from "./place.js";
import { goTo, neighbour } from "./rows.js";
import "./times.js";

/** A pause of this length ends a visit. */
const pause = 30;
const mostThreads = 500;
const mostLists = 200;

/**
 * @typedef {object} Reading
 * @property {number} now when the reader last opened a page
 * @property {number} before when the visit before this one ended, or the first began
 * @property {Map<string, [number, number]>} lists for each, the newest mail shown before this visit, and until now
 * @property {Map<string, number>} threads how far each has been read; the latest to be opened comes last
 */

/** @returns {Reading} */
function recall() {
  const now = Math.floor(Date.now() / 60000);
  try {
    const kept = load("read");
    /** @type {Reading} */
    const reading = { now, before: kept.before, lists: new Map(kept.lists), threads: new Map(kept.threads) };
    if (now - kept.now > pause) {
      reading.before = kept.now;
      const ofAll = reading.lists.get("all")?.[1] ?? 0;
      for (const shown of reading.lists.values()) shown.fill(Math.max(shown[1], ofAll));
    }
    return reading;
  } catch {
    return { now, before: now, lists: new Map(), threads: new Map() };
  }
}

/** @param {Reading} reading */
const keep = (reading) => save("read", { ...reading, lists: [...reading.lists].slice(-mostLists), threads: [...reading.threads].slice(-mostThreads) });

/** The link that names the page's list: to its newest threads, or on an index to its feed. */
const listLink = /** @type {HTMLAnchorElement | null} */ (one(thread ? ":is(.steps, .bar) > span:last-child a:last-child" : "link[rel=alternate]"));
const list = listLink?.href.slice(root.length).split("/")[0] ?? "all";

/** @param {Reading} reading */
const lastVisit = (reading) => (reading.lists.get(list) ?? reading.lists.get("all"))?.[0] ?? reading.before;

/**
 * @param {Element} element
 * @param {Element | null} label what the word "new" follows
 */
function mark(element, label) {
  element.classList.add("unread");
  label?.after(make("span", { className: "unread-label", textContent: t("new") }));
}

/** @param {Reading} reading */
function markIndex(reading) {
  const rows = all("[data-row][data-last]").map((row) => ({ row, last: Math.floor(Number(row.dataset.last) / 60), name: threadOf(row.querySelector("a")?.href ?? "") ?? "" }));
  const showsNewest = ["", `${list}/`].includes(location.href.slice(root.length).replace(/(index\.html)?([?#].*)?$/, ""));
  if (showsNewest && rows.length) {
    // Mail with a date in the future must not hide what comes before then.
    const newest = Math.max(0, ...rows.map(({ last }) => last).filter((last) => last <= reading.now));
    if (!reading.lists.has(list)) for (const { name, last } of rows) if (last > reading.now) reading.threads.set(name, last);
    reading.lists.set(list, [Math.min(lastVisit(reading), newest), newest]);
  }
  for (const old of all(".unread-label")) old.remove();
  for (const { row, last, name } of rows) {
    row.classList.remove("unread");
    if (last > (reading.threads.get(name) ?? lastVisit(reading))) mark(row, one("a", row));
  }
}

/** @param {Element} element */
const dateOf = (element) => Date.parse(element.querySelector("time")?.dateTime ?? "") / 60000 || 0;

/**
 * @param {Reading} reading
 * @param {string} name
 */
function markThread(reading, name) {
  const items = all(".ov li:has(time)");
  const messages = all(".thread article");
  const dates = [...items, ...messages].map(dateOf);
  const isWhole = items.length > 0 && !one(".ov .gap");
  let read = reading.threads.get(name) ?? Math.min(lastVisit(reading), isWhole ? Math.max(...dates) : Infinity);
  // The marks stay for as long as the reader stays in the thread.
  const until = (way.readUntil ??= read);
  for (const element of [...items, ...messages]) if (dateOf(element) > until) mark(element, one(element.matches("li") ? "time" : "b", element));

  if (messages.length) read = Math.max(read, ...dates);
  else if (dates.filter((date) => date > read).length) {
    // A message's own page is read by itself, so that counts only if nothing older is unread.
    const date = dateOf(one(".ov [aria-current]") ?? document.head);
    if (!dates.some((other) => other > read && other < date)) read = Math.max(read, date);
  }
  reading.threads.delete(name);
  reading.threads.set(name, read);

  const count = Math.max(all(".ov .unread").length, all(".ms > .unread").length);
  if (!count) return;
  const button = make("button", { type: "button", className: "to-unread", textContent: n("{1} new message", "{1} new messages", count) });
  button.addEventListener("click", nextUnread);
  one(".switch")?.after(button);
}

/** Goes to the next row or message that is new, on this page or else on another of its thread. */
export function nextUnread() {
  const row = neighbour(1, (row) => row.matches(".unread"));
  if (row) return goTo(row);
  const away = ".unread a:not([href^='#'])";
  const link = one(`.ov [aria-current] ~ ${away}`) ?? one(`.ov ${away}`);
  const first = one(":is([data-row], .thread article).unread");
  if (link) link.click();
  else if (first) goTo(first);
}

export function markUnread() {
  const reading = recall();
  if (thread) markThread(reading, thread);
  else markIndex(reading);
  keep(reading);
}

// Back may bring an index out of the browser's cache, with the marks that it had.
addEventListener("pageshow", (event) => event.persisted && !thread && markUnread());
