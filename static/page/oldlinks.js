// Follows the parts of lore's and HyperKitty's links that a host never sees.
import { describeSite } from "../locate.js";
import { locateAnchor } from "../resolve.js";
import { one, root } from "./dom.js";

/** Goes to the message that the page's anchor names by its SHA-1. */
export async function followOldAnchor() {
  const place = await locateAnchor(root, location.hash);
  if (!place) return;
  const to = new URL(root + place.thread);
  if (one(`main > article${to.hash}`)) to.pathname = location.pathname;
  to.search = location.search;
  location.replace(to);
}

/** On lore, a list's own page takes the query of a search. */
export async function followOldQuery() {
  const list = /^(?:([^/]+)\/)?(?:index\.html)?$/.exec(location.pathname.slice(new URL(root).pathname.length));
  // Of the pages at that depth, only those of lists have a feed.
  if (!list || !one("link[rel=alternate]") || !(await describeSite(root)).search) return;
  const query = new URLSearchParams({ q: new URLSearchParams(location.search).get("q") ?? "" });
  if (list[1] && list[1] !== "all") query.set("list", decodeURIComponent(list[1]));
  location.replace(`${root}search/?${query}`);
}
