// Moves among the rows of an index or the messages of a thread.
import { all, one } from "./dom.js";

/** So little of a message at the top of the window, in pixels, is not being read. */
const sliver = 48;

/** @type {HTMLElement | undefined} */
export let chosen;

/** Where the window was when a key last chose a row. */
let chosenAt = NaN;

export const rows = () => all("[data-row], .thread article");

/** @param {HTMLElement} row */
export function choose(row) {
  chosen?.classList.remove("on");
  (chosen = row).classList.add("on");
  pointInTree(row);
}

/** @param {HTMLElement} row */
function pointInTree(row) {
  const item = row.id && one(`.ov li a[href="#${row.id}"]`)?.parentElement;
  if (!item || item.hasAttribute("aria-current")) return;
  one(".ov [aria-current]")?.removeAttribute("aria-current");
  item.setAttribute("aria-current", "true");
  revealInTree();
}

export function revealInTree() {
  const tree = one(".ov ol");
  const row = one(".ov [aria-current]");
  if (tree && row) tree.scrollTop = row.offsetTop - tree.offsetTop - tree.clientHeight / 3;
}

/** Whether the reader is still at the chosen row, and has not scrolled on. */
function isAtChosen() {
  if (!chosen?.isConnected) return false;
  if (scrollY === chosenAt) return true;
  const { top, bottom } = chosen.getBoundingClientRect();
  const atEnd = scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
  return chosen.id ? bottom > sliver && top < innerHeight / (atEnd ? 1 : 2) : bottom > 0 && top < innerHeight;
}

/** The row that the reader is at: the chosen one or, after scrolling, the first in view. */
export function current() {
  if (isAtChosen()) return chosen;
  const list = rows();
  return list.find((row) => row.getBoundingClientRect().top >= -1 || (row.id && row.getBoundingClientRect().bottom > sliver)) ?? list.at(-1);
}

/**
 * The first row that lies after the reader's place, or the last that lies before it.
 * @param {1 | -1} direction
 * @param {(row: HTMLElement) => boolean} [wanted]
 */
export function neighbour(direction, wanted = () => true) {
  const here = current();
  if (!here) return undefined;
  const list = direction > 0 ? rows() : rows().reverse();
  // A row that is not chosen comes first itself, if its start lies that way.
  const { top } = here.getBoundingClientRect();
  const isAhead = !isAtChosen() && (direction > 0 ? top > 16 || (!here.id && top >= -1) : top < -16);
  return list.slice(list.indexOf(here) + (isAhead ? 0 : 1)).find(wanted);
}

/** @param {HTMLElement} row */
export function goTo(row) {
  choose(row);
  one(row.id ? "summary" : "a", row)?.focus({ preventScroll: true });
  row.scrollIntoView({ block: row.id ? "start" : "nearest" });
  chosenAt = scrollY;
  if (row.id) history.replaceState(history.state, "", `#${row.id}`);
}

/** @param {1 | -1} direction */
export function step(direction) {
  if (!rows().length) return one(direction > 0 ? "a[rel=next]" : "a[rel=prev]")?.click();
  const row = neighbour(direction);
  if (row) return goTo(row);
  const number = all(".pages b").find((page) => /\d/.test(page.textContent ?? ""));
  const link = direction > 0 ? number?.nextElementSibling : number?.previousElementSibling;
  if (!(link instanceof HTMLAnchorElement)) return goTo(current() ?? rows()[0]);
  link.hash = direction > 0 ? "first" : "last";
  link.click();
  link.href = link.href.replace(/#.*/, "");
}

export function drillIn() {
  const row = current();
  if (row) return (one("[data-key=l]", row) ?? one("a", row))?.click();
  // On a message's page, the level below is its first reply.
  const [here, next] = all(".ov [aria-current], .ov [aria-current] + li");
  const depth = (/** @type {HTMLElement} */ item) => Number(item.style.getPropertyValue("--d"));
  if (next && depth(next) > depth(here)) one("a[rel=next]")?.click();
}

// Tab chooses a row as the keys do.
addEventListener("keyup", (event) => {
  const row = event.key === "Tab" && document.activeElement?.closest("[data-row], .thread article");
  if (!(row instanceof HTMLElement)) return;
  choose(row);
  chosenAt = scrollY;
});

// The tree follows the reading.
if (one(".thread")) addEventListener("scroll", () => pointInTree(current() ?? document.body));
