// What a script adds to every page. All of it is optional: the pages work without.
import "./page/authors.js";
import { one, root, unfold } from "./page/dom.js";
import "./page/fill.js";
import "./page/keys.js";
import { markLine } from "./page/lines.js";
import "./page/order.js";
import { findRowLeft, isReturn, keepPlace, passOn } from "./page/place.js";
import { choose, goTo, revealInTree, rows } from "./page/rows.js";
import { localise } from "./page/times.js";
import { markUnread } from "./page/unread.js";

/** What lore's other anchors on a message's page mean here. @type {Record<string, string>} */
const loreAnchors = { "#r": "#overview", "#R": "#reply" };

/** The rows at which j and k enter a page from its neighbour. @type {Record<string, number>} */
const ends = { "#first": 0, "#last": -1 };

async function followAnchor() {
  one(".here")?.remove();
  const [, anchor, hash, line] = /^#(m-([0-9a-f]{12}))(?:-L(\d+))?/.exec(location.hash) ?? [];
  const target = document.getElementById(anchor ?? location.hash.slice(1));
  const end = !target && location.hash in ends && rows().at(ends[location.hash]);
  if (end) {
    history.replaceState(history.state, "", location.pathname + location.search);
    goTo(end);
  } else if (!target && /^#\w{32,41}$/.test(location.hash)) {
    await (await import("./page/oldlinks.js")).followOldAnchor();
  } else if (!target && location.hash in loreAnchors) {
    one(loreAnchors[location.hash])?.scrollIntoView();
  } else if (anchor && one(".thread") && !target?.closest(".ms")) {
    // The message is on another page of this thread, which the overview may know.
    const listed = target?.querySelector("a")?.href;
    const found = listed ? undefined : await (await import("./locate.js")).locateHash(root, hash);
    const page = (listed ?? (found ? root + found.thread : location.href)).replace(/#.*/, "");
    if (new URL(page).pathname === location.pathname) return;
    passOn();
    location.replace(page + location.hash);
  } else if (target) {
    unfold(target.matches("article") ? target.querySelector(":scope > details:not(.byline)") ?? target : target);
    if (line) markLine(target, Number(line))?.scrollIntoView({ block: "center" });
    // The flat order has moved the message since the browser went to it.
    else if (!isReturn && location.hash === `#${anchor}` && target.matches(".ms > *")) target.scrollIntoView();
    if (target.matches(".thread article")) choose(target);
  }
}

markUnread();
revealInTree();
addEventListener("hashchange", followAnchor);
followAnchor();
keepPlace();
if (one("#search-query")) {
  new MutationObserver(() => {
    localise();
    findRowLeft();
  }).observe(document.body, { childList: true, subtree: true });
} else if (/[?&]q=[^&]/.test(location.search)) {
  import("./page/oldlinks.js").then(({ followOldQuery }) => followOldQuery());
}
if (one(".d, .c")) import("./diff/diff.js");
