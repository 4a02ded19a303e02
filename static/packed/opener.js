// Shows the packed page that an opener's query names.
import { arrive, link, say } from "../arrive.js";
import { topOf } from "../locate.js";
import { openerTarget } from "../resolve.js";
import { phrase, t } from "../translate.js";
import { showFirst } from "./show.js";

const root = new URL("../..", import.meta.url).href;
const [path, fragment] = openerTarget(location.search.slice(1), location.hash);
const month = location.pathname.split("/").findLast((name) => /^\d+-\d\d$/.test(name)) ?? "";
const waiting = setTimeout(() => say("", t("Opening the thread…")), 400);
try {
  // The month's pack has the thread, unless new mail has moved it since the link was made.
  const shown = topOf(path) !== path && (await showFirst(root, month, topOf(path), [path + fragment]).catch(() => false));
  if (!shown && !(await arrive(root, path, fragment))) location.replace("../");
} catch {
  say(t("The thread could not be fetched"), ...phrase("Reload the page to try again, or go to {1}.", link(root, t("the archive"))));
}
clearTimeout(waiting);
