// Shows a diff side by side. That is a copy: the mail's own text stays in the page, for narrow screens and for links.
import { make } from "../page/dom.js";
import { runsOf } from "./hunks.js";

/**
 * Copies nodes into a cell for each line. A colour that runs over lines is copied into each.
 * @param {Iterable<ChildNode>} nodes
 * @returns {HTMLElement[]}
 */
function cellsOf(nodes) {
  /** @type {HTMLElement[]} */
  const cells = [];
  let atStart = true;
  /** @type {(node: ChildNode, around: Element[]) => void} */
  const copy = (node, around) => {
    if (node instanceof Element) return node.childNodes.forEach((child) => copy(child, node.matches("ins, del") ? around : [...around, node]));
    for (const piece of node.textContent?.match(/[^\n]*\n|[^\n]+/g) ?? []) {
      if (atStart) cells.push(make("div", {}));
      around.reduce((/** @type {Node} */ parent, element) => parent.appendChild(element.cloneNode()), cells[cells.length - 1]).appendChild(new Text(piece));
      atStart = piece.endsWith("\n");
    }
  };
  for (const node of nodes) copy(node, []);
  return cells;
}

/** @param {import("./hunks.js").Diff} diff */
export function sideBySide({ box, lines }) {
  const sides = make("div", { className: "sides" });
  /** @type {HTMLElement[]} the lines that wait for those that take their place */
  let removed = [];
  /** @type {(left: HTMLElement[], right: HTMLElement[]) => void} */
  const addRows = (left, right) => {
    for (let i = 0; i < Math.max(left.length, right.length); i++) {
      sides.append(left[i] ?? make("div", { className: "old" }), right[i] ?? make("div", { className: "now" }));
    }
  };
  let index = 0;
  for (const { kind, nodes } of runsOf(box)) {
    const cells = cellsOf(nodes);
    /** @param {"old" | "now"} side */
    const on = (side) => cells.map((cell, i) => {
      const copy = /** @type {HTMLElement} */ (cell.cloneNode(true));
      copy.classList.add(side, `is-${kind}`);
      Object.assign(copy.dataset, { index: index + i, number: lines[index + i][side] });
      return copy;
    });
    addRows(removed, kind === "added" ? on("now") : []);
    removed = kind === "removed" ? on("old") : [];
    if (kind === "unchanged") addRows(on("old"), on("now"));
    if (kind === "header") {
      const header = /** @type {HTMLElement} */ (sides.appendChild(nodes[0].cloneNode(true)));
      header.querySelector(".here")?.remove();
      header.dataset.index = String(index);
    }
    index += cells.length;
  }
  addRows(removed, []);
  return sides;
}
