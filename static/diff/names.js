// Makes a file's name in a diff lead to the other patches that touch it.
import { make, root } from "../page/dom.js";
import { t } from "../translate.js";

/**
 * The path that a file's header names, as the search index has it or a tail of that.
 * @param {string} header
 * @param {"before" | "after"} [side] asks for the path on that side alone, which is "" if the file is not there
 */
export function pathIn(header, side) {
  const sides = [/^--- ([^\t\n]+)/m, /^\+\+\+ ([^\t\n]+)/m].map((form) => form.exec(header)?.[1].replace(/ +\d{4}-\d\d-\d\d .*| +$/, ""));
  const [before, after] = sides.map((path) => (path === "/dev/null" ? undefined : path));
  const path = (side ? { before, after }[side] : after ?? before ?? /^diff --git .* (b\/.+)$/m.exec(header)?.[1]) ?? "";
  // The first folder is no part of the path if it only tells the two sides apart.
  const [top, otherTop] = [path, (side === "before" ? after : before) ?? path].map((each) => each.slice(0, each.indexOf("/") + 1));
  return /^[ab]\/$/.test(top) || top !== otherTop ? path.slice(top.length) : path;
}

/** @param {Element} header a file's */
export function linkName(header) {
  const text = header.firstChild;
  const path = pathIn(header.textContent ?? "");
  if (!(text instanceof Text) || !path || path.includes('"')) return;
  const inFirstLine = text.data.split("\n", 1)[0].lastIndexOf(path);
  const start = inFirstLine >= 0 ? inFirstLine : text.data.lastIndexOf(path);
  if (start < 0) return;
  const range = new Range();
  range.setStart(text, start);
  range.setEnd(text, start + path.length);
  const query = new URLSearchParams({ q: /[\s()]/.test(path) ? `dfn:"${path}"` : `dfn:${path}` });
  range.surroundContents(make("a", { href: `${root}search/?${query}`, title: t("Patches that touch this file") }));
}
