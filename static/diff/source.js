// Links each hunk of a patch to its place in the repository, by the site's file_url.
import { all, make } from "../page/dom.js";
import { t } from "../translate.js";
import { pathIn } from "./names.js";

/**
 * @param {HTMLElement} panel a patch's, which has the address. Its files are patched already or not.
 */
export function linkSources(panel) {
  const { source = "", patched } = panel.dataset;
  const isPatched = patched !== undefined;
  /** @type {string[]} */
  let segments = [];
  for (const header of all(".b .d :is(.fh, .hh)", panel.parentElement ?? panel)) {
    if (header.closest("blockquote, .c")) continue;
    const text = header.textContent ?? "";
    if (header.matches(".fh")) {
      segments = pathIn(text, isPatched ? "after" : "before").split("/");
      continue;
    }
    const line = /^@@ -(\d+)(?:,\d+)? \+(\d+)/.exec(text)?.[isPatched ? 2 : 1];
    // The path is the mail's word, and must not lead out of the repository's tree.
    if (!line || segments.some((segment) => /^\.{0,2}$|"/.test(segment))) continue;
    const href = source.replaceAll("{line}", String(Math.max(Number(line), 1))).replaceAll("{path}", segments.map(encodeURIComponent).join("/"));
    header.prepend(make("a", { className: "source", href, rel: "nofollow", ariaLabel: t("Source") }));
  }
}
