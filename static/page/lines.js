// Links to a line of a diff. The markup has no element for a line, so lines are counted in the text.
import { all, make, one, unfold } from "./dom.js";

/**
 * The text nodes of an element, without the comments of others and what a script shows twice.
 * @param {Element} element
 * @returns {Generator<Text>}
 */
function* textOf(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) => {
    if (node instanceof Text) return NodeFilter.FILTER_ACCEPT;
    return /** @type {Element} */ (node).matches(".c, .sides") ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_SKIP;
  });
  while (walker.nextNode()) yield /** @type {Text} */ (walker.currentNode);
}

/**
 * A line of a message.
 * @typedef {object} Line
 * @property {number} number from 1
 * @property {Range} first its first character; good until the next line is asked for
 * @property {Element | null | undefined} box the diff that it is in
 * @property {number} index its place in that, from 0
 */

/**
 * @param {Element} article a message, or a section of a page of changes
 * @returns {Generator<Line>}
 */
function* linesOf(article) {
  /** @type {Line} */
  const line = { number: 0, first: new Range(), box: null, index: 0 };
  let atStart = true;
  for (const text of all(".b", article).flatMap((body) => [...textOf(body)])) {
    for (let at = 0; at < text.length; ) {
      if (atStart) {
        const box = text.parentElement?.closest(".d");
        line.first.setStart(text, at);
        line.first.setEnd(text, at + 1);
        yield Object.assign(line, { number: line.number + 1, box, index: box === line.box ? line.index + 1 : 0 });
      }
      at = text.data.indexOf("\n", at) + 1;
      atStart = at > 0;
      if (!atStart) break;
    }
  }
}

/**
 * Marks a line, and no other.
 * @param {Element} article
 * @param {number} number from 1
 * @returns {HTMLElement | undefined} what to scroll to
 */
export function markLine(article, number) {
  one(".here")?.remove();
  for (const { first, box, index } of linesOf(article)) {
    if (--number > 0) continue;
    if (!box) return undefined;
    unfold(box);
    // The mark stands in the text, so it stays with its line whatever the size of the type.
    const mark = make("span", { className: "here" });
    mark.dataset.index = String(index);
    first.insertNode(mark);
    const cell = markSide(box);
    return cell?.checkVisibility() ? cell : mark;
  }
  return undefined;
}

/**
 * Gives a diff's mark to the same line side by side. The style sheet shows it only while the diff has a mark.
 * @param {Element} box
 */
export function markSide(box) {
  for (const cell of all(".sides .linked", box)) cell.classList.remove("linked");
  const cells = all(`.sides [data-index="${one(".here", box)?.dataset.index}"]`, box);
  for (const cell of cells) cell.classList.add("linked");
  return cells.at(0);
}

document.addEventListener("click", (event) => {
  const target = event.target instanceof Element && !event.target.closest("a, button") ? event.target : null;
  const box = target?.closest(".d");
  const article = box?.closest("article, .changes section");
  if (!article || !getSelection()?.isCollapsed) return;
  const cell = target?.closest(".sides [data-index]")?.getAttribute("data-index");
  if (!cell && target?.closest(".sides")) return;
  let clicked = 0;
  for (const line of linesOf(article)) {
    if (line.box !== box) continue;
    if (clicked && (cell ? line.index > Number(cell) : line.first.getBoundingClientRect().top > event.clientY)) break;
    clicked = line.number;
  }
  markLine(article, clicked);
  history.replaceState(history.state, "", `#${article.id}-L${clicked}`);
});
