// What a script adds to every page. All of it is optional: the pages work without.
import { one, root, unfold } from "./page/dom.js";
import "./page/fill.js";
import "./page/keys.js";
import { markLine } from "./page/lines.js";
import { choose, revealInTree } from "./page/rows.js";

/** What lore's other anchors on a message's page mean here. @type {Record<string, string>} */
const loreAnchors = { "#r": "#overview", "#R": "#reply" };

async function followAnchor() {
  one(".here")?.remove();
  const [, anchor, hash, line] = /^#(m-([0-9a-f]{12}))(?:-L(\d+))?/.exec(location.hash) ?? [];
  const target = document.getElementById(anchor ?? location.hash.slice(1));
  if (!target && /^#\w{32,41}$/.test(location.hash)) {
    await (await import("./page/oldlinks.js")).followOldAnchor();
  } else if (!target && location.hash in loreAnchors) {
    one(loreAnchors[location.hash])?.scrollIntoView();
  } else if (anchor && one(".thread") && !target?.matches("article, .ms > *")) {
    // The message is on another page of this thread.
    const { locateHash } = await import("./locate.js");
    const page = (await locateHash(root, hash))?.thread.replace(/#.*/, "");
    if (page && new URL(root + page).pathname !== location.pathname) location.replace(root + page + location.hash);
  } else if (target) {
    unfold(target.matches("article") ? target.firstElementChild ?? target : target);
    if (line) markLine(target, Number(line))?.scrollIntoView({ block: "center" });
    if (target.matches(".thread article")) choose(target);
  }
}

// The style sheet takes #flat for the flat view; the button keeps it past the next anchor.
const isFlat = location.hash === "#flat" || location.search === "?flat";
if (!one(".switch :checked")) one(`.switch input[value=${isFlat ? "flat" : "nested"}]`)?.click();
if (location.search === "?flat") document.getElementById(location.hash.slice(1))?.scrollIntoView();
revealInTree();
addEventListener("hashchange", followAnchor);
followAnchor();
if (/[?&]q=[^&]/.test(location.search) && !one("#search-query")) import("./page/oldlinks.js").then(({ followOldQuery }) => followOldQuery());
if (one(".d, .c")) import("./diff/diff.js");
