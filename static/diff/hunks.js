// Reads a message's diffs from their boxes. A comment ends a box, so a hunk can run through several.

/**
 * @typedef {object} Line
 * @property {"header" | "removed" | "added" | "unchanged"} kind
 * @property {string} old its number in the file as it was, if it has one
 * @property {string} now and in the file as it becomes
 *
 * @typedef {object} Diff one box
 * @property {HTMLElement} box
 * @property {Line[]} lines
 * @property {Map<Element, {text: string}>} hunks those that start in it, by their headers
 */

/** @param {Node} node a child of a box's text */
function kindOf(node) {
  if (!(node instanceof Element)) return "unchanged";
  return node.matches(".fh, .hh") ? "header" : node.matches("del") ? "removed" : node.matches("ins") ? "added" : "unchanged";
}

/**
 * The children of a box's text, in runs of whole lines of one kind.
 * @param {Element} box
 */
export function runsOf(box) {
  /** @type {{kind: Line["kind"], nodes: ChildNode[]}[]} */
  const runs = [];
  for (const node of box.firstElementChild?.childNodes ?? []) {
    const kind = kindOf(node);
    const last = runs.at(-1);
    if (kind === "unchanged" && last?.kind === kind) last.nodes.push(node);
    else runs.push({ kind, nodes: [node] });
  }
  return runs;
}

/**
 * @param {HTMLElement[]} boxes those of one text, in order
 * @returns {Diff[]}
 */
export function readDiffs(boxes) {
  let hunk = { text: "" };
  let [old, now] = [NaN, NaN];
  return boxes.map((box) => {
    /** @type {Diff} */
    const diff = { box, lines: [], hunks: new Map() };
    for (const { kind, nodes } of runsOf(box)) {
      const text = nodes.map((node) => node.textContent).join("");
      if (kind === "header") {
        hunk = { text: "" };
        const header = /** @type {Element} */ (nodes[0]);
        if (header.matches(".hh")) diff.hunks.set(header, hunk);
        [old, now] = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(text)?.slice(1).map(Number) ?? [NaN, NaN];
      }
      hunk.text += text.replace(/[^\n]$/, "$&\n");
      for (const line of text.match(/[^\n]*\n|[^\n]+/g) ?? []) {
        // What has no sign is the rest of a line that a mailer wrapped, or "\ No newline at end of file".
        const counts = kind !== "header" && !Number.isNaN(old) && /^[-+\s]/.test(line);
        diff.lines.push({ kind, old: counts && kind !== "added" ? String(old++) : "", now: counts && kind !== "removed" ? String(now++) : "" });
      }
    }
    return diff;
  });
}
