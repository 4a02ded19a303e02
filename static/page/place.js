// Keeps the reader's place in the browser's history, for Back and a reload, and
// tells the next page where the reader came from.
import { all, one, root, thread, threadOf } from "./dom.js";
import { choose, chosen, rows } from "./rows.js";

/**
 * @typedef {object} Way how the reader came to a thread
 * @property {{url: string, state: unknown, row: string}} [index] the index or search, as it was left
 * @property {string} [thread] that the rest is about
 * @property {boolean} [flat]
 * @property {number} [readUntil] the minute after which the thread's mail was new
 *
 * @typedef {object} Place
 * @property {Way} way
 * @property {string[]} folds those that the reader has opened or shut
 * @property {string} [chosen]
 * @property {[string, number]} [row] the first in view, and how far down the window it is
 * @property {number} scrolled
 *
 * @typedef {{at: number, way?: Way, state?: unknown, row?: string, thread?: string}} Note from one page to the next
 */

const noteKey = `threadpress ${root} note`;

/**
 * Leaves a note for the next page in this tab. Where storage is refused, the window's name carries it.
 * @param {Omit<Note, "at">} note
 */
function leave(note) {
  const text = JSON.stringify({ ...note, at: Date.now() });
  try {
    sessionStorage.setItem(noteKey, text);
  } catch {
    window.name = noteKey + text;
  }
}

/** @returns {Note | undefined} */
function takeNote() {
  try {
    const named = window.name.startsWith(noteKey);
    const note = JSON.parse(named ? window.name.slice(noteKey.length) : sessionStorage.getItem(noteKey) ?? "{}");
    if (named) window.name = "";
    else sessionStorage.removeItem(noteKey);
    return Date.now() - note.at < 60_000 ? note : undefined;
  } catch {
    return undefined;
  }
}

const note = takeNote();
if (note?.state && !history.state) history.replaceState(note.state, "");

// The search page keeps a state of its own in the history.
const isSearch = !!one("#search-query");

/** @type {Place | undefined} */
const before = history.state?.folds ? history.state : undefined;

/** Whether the reader has come back to this page. */
export const isReturn = !!before;

const given = before?.way ?? note?.way ?? {};

/** @type {Way} */
export const way = given.thread === thread ? given : { index: given.index, thread };

/** @param {HTMLElement} row */
const nameOf = (row) => row.id || (row.querySelector("a")?.href ?? "");

/** @param {string | undefined} name */
const rowNamed = (name) => rows().find((row) => nameOf(row) === name);

/** Each fold and how the page has it. It is named by its message, so that new mail moves none. */
const folds = [...new Set(all("main details").map((fold) => fold.closest("article, main")))].flatMap((owner) =>
  [...(owner?.querySelectorAll("details") ?? [])].map((fold, i) => ({ fold, name: `${owner?.id} ${i}`, open: fold.open })).filter(({ fold }) => fold.closest("article, main") === owner));

/**
 * Writes the reader's place in the history.
 * @param {string} [url] to show from now on
 */
export function remember(url) {
  if (isSearch) return;
  const top = rows().find((row) => row.getBoundingClientRect().bottom > 0);
  /** @type {Place} */
  const place = {
    way,
    folds: folds.filter(({ fold, open }) => fold.open !== open).map(({ name }) => name),
    chosen: chosen && nameOf(chosen),
    row: top && scrollY > 0 ? [nameOf(top), top.getBoundingClientRect().top] : undefined,
    scrolled: scrollY,
  };
  try {
    history.replaceState(place, "", url);
  } catch {
    // Safari refuses many changes in a row.
  }
}

/** Lets the next page know how the reader came here. */
export const passOn = () => leave({ way });

/** Goes out one level. From a thread, that is to the index and the row that led to it. */
export function goOut() {
  const index = one(".thread") && way.index;
  if (index) {
    leave({ state: index.state, row: index.row });
    location.assign(index.url);
  } else {
    (one("[data-key=h]") ?? one(".home"))?.click();
    if (one(".thread")) leave({ thread });
  }
}

/** Chooses the row that the reader has come out to, if the page has it by now. */
export function findRowLeft() {
  if (chosen || !(note?.row ?? note?.thread)) return;
  const row = rowNamed(note?.row) ?? rows().find((row) => note?.thread && threadOf(nameOf(row)) === note.thread);
  if (!row) return;
  choose(row);
  one("a", row)?.focus({ preventScroll: !!note?.state });
}

/** Puts the page as the reader left it, and from then on keeps up. */
export function keepPlace() {
  for (const { fold, name, open } of folds) if (before?.folds.includes(name)) fold.open = !open;
  const scroll = () => {
    if (!before) return;
    const row = rowNamed(before.row?.[0]);
    scrollTo(0, row && before.row ? scrollY + row.getBoundingClientRect().top - before.row[1] : before.scrolled);
    const wasChosen = rowNamed(before.chosen);
    if (wasChosen) choose(wasChosen);
  };
  findRowLeft();
  scroll();
  let timer = 0;
  const rememberSoon = () => {
    clearTimeout(timer);
    timer = window.setTimeout(() => remember(), 150);
  };
  // Until the page has loaded, the browser may scroll to an anchor, or by its own memory.
  const settle = () => {
    scroll();
    remember();
    for (const type of ["scroll", "toggle", "popstate"]) addEventListener(type, rememberSoon, true);
    addEventListener("pagehide", () => remember());
  };
  if (document.readyState === "complete") settle();
  else addEventListener("load", settle, { once: true });
}

addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const row = /** @type {HTMLElement | null} */ (link.closest("[data-row]"));
  if (row) choose(row);
  remember();
  if (!link.href.startsWith(root) || link.getAttribute("href")?.startsWith("#")) return;
  if (thread) passOn();
  else if (row) leave({ way: { index: { url: location.href.replace(/#.*/, ""), state: history.state, row: nameOf(row) } } });
});
