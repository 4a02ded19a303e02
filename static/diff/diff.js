// What a script adds to diffs. Only a page that has one loads this. It adds no text
// to a message, so that copying still gives the mail's own.
import { all, load, make, one, save } from "../page/dom.js";
import { markLine, markSide } from "../page/lines.js";
import { t } from "../translate.js";
import { readDiffs } from "./hunks.js";
import { linkName } from "./names.js";
import { sideBySide } from "./sides.js";
import { linkSources } from "./source.js";

// A quoted diff is cut about, so its lines cannot be counted.
const diffs = all(".b").flatMap((text) => readDiffs(all(".d", text).filter((box) => !box.closest("blockquote, .c"))));

/** @type {{text: string}[]} by the number that its button has */
const hunks = [];

/**
 * @param {string} className
 * @param {string} ariaLabel which the style sheet shows
 */
const button = (className, ariaLabel) => make("button", { type: "button", className, ariaLabel });

/** @param {import("./hunks.js").Diff} diff */
function addNumbers({ box, lines }) {
  const width = lines.reduce((most, { old, now }) => Math.max(most, old.length, now.length), 0);
  if (width === 0) return;
  const column = (/** @type {string} */ number) => number.padStart(Math.max(width, 3));
  box.dataset.numbers = lines.map(({ old, now }) => `${column(old)} ${column(now)}`).join("\n");
  box.dataset.narrowNumbers = lines.map(({ old, now }) => column(now || old)).join("\n");
}

all(".sp[data-source]").forEach(linkSources);
for (const diff of diffs) {
  addNumbers(diff);
  for (const [header, hunk] of diff.hunks) {
    const copy = button("copy-hunk", t("Copy hunk"));
    copy.value = String(hunks.push(hunk) - 1);
    // The hunks of a page of changes are of no file.
    if (!header.closest(".changes")) header.prepend(copy);
  }
  const header = one(".fh, .changes .hh:first-child", diff.box);
  if (header?.matches(".fh") && one("form[role=search]")) linkName(header);
  header?.prepend(button("switch-sides", t("Side by side")));
}

/** @param {boolean} on */
function showSides(on) {
  for (const diff of diffs) {
    one(".sides", diff.box)?.remove();
    for (const control of all(".switch-sides", diff.box)) control.ariaPressed = String(on);
    diff.box.classList.toggle("split", on);
    if (on) diff.box.append(sideBySide(diff));
    markSide(diff.box);
  }
}

/** @param {Element} box the one whose button was pressed, which stays where it is on the screen */
function switchSides(box) {
  const on = !box.matches(".split");
  const { top } = box.getBoundingClientRect();
  showSides(on);
  all(".switch-sides", box).at(-1)?.focus({ preventScroll: true });
  scrollBy(0, box.getBoundingClientRect().top - top);
  save("side by side", on);
}

/** @param {HTMLButtonElement} control */
async function copyHunk(control) {
  const { text } = hunks[Number(control.value)];
  let copied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // There is no clipboard object over plain HTTP, and a selection would lose the last newline.
    const fill = (/** @type {ClipboardEvent} */ event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    copied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
  }
  control.ariaLabel = copied ? t("Copied") : t("Not copied");
  setTimeout(() => (control.ariaLabel = t("Copy hunk")), 1500);
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const box = target.closest(".d");
  if (target.matches(".copy-hunk")) copyHunk(target);
  else if (box && target.matches(".switch-sides")) switchSides(box);
});

/**
 * Keeps a selection to what it starts in: a comment or the patch around it, and one side of a diff.
 * @param {EventTarget | null | undefined} start
 */
function selectFrom(start) {
  const element = start instanceof Text ? start.parentElement : start;
  if (!(element instanceof Element)) return;
  const kind = element.closest(".c") ? "comment" : element.closest(".sides > .old") ? "old" : "";
  for (const text of all(".b[data-selecting]")) if (!kind || !text.contains(element)) delete text.dataset.selecting;
  if (kind) element.closest(".b")?.setAttribute("data-selecting", kind);
}
document.addEventListener("pointerdown", ({ target }) => selectFrom(target));
document.addEventListener("selectionchange", () => getSelection()?.isCollapsed || selectFrom(getSelection()?.anchorNode));

/** site.js follows a link to a line of a message, and this one to a line of a page of changes. */
function followLine() {
  const [, id, number] = /^#(p\d+)-L(\d+)$/.exec(location.hash) ?? [];
  const section = id && document.getElementById(id);
  if (section) markLine(section, Number(number))?.scrollIntoView({ block: "center" });
}

const isSplit = load("side by side") === true;
showSides(isSplit);
// The page has gone to its anchor already, and the diffs above that have changed their height.
if (isSplit && one(".split .sides")?.checkVisibility() && /** @type {PerformanceNavigationTiming | undefined} */ (performance.getEntriesByType("navigation")[0])?.type === "navigate") {
  const line = one(".linked");
  (line ?? one(":target"))?.scrollIntoView({ block: line ? "center" : "start" });
}
addEventListener("hashchange", followLine);
followLine();
