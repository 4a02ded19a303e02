// The keys, and their help.
import { t } from "../translate.js";
import { make, one, root } from "./dom.js";
import { switchOrder } from "./order.js";
import { goOut } from "./place.js";
import { drillIn, step } from "./rows.js";
import { nextUnread } from "./unread.js";

function toggleHelp() {
  let dialog = document.querySelector("dialog");
  if (!dialog) {
    const made = (dialog = make("dialog", { ariaLabel: t("Keys") }));
    made.addEventListener("click", (event) => event.target === made && made.close());
    made.append(make("h2", { textContent: t("Keys") }), make("dl", { className: "keys" }), make("a", { href: `${root}help/`, textContent: t("More help") }));
    for (const [key, [meaning]] of Object.entries(keys)) {
      const term = make("dt", {});
      term.append(make("kbd", { textContent: key.replace("Escape", "Esc") }));
      one("dl", made)?.append(term, make("dd", { textContent: meaning }));
    }
    document.body.append(made);
  }
  if (dialog.open) dialog.close();
  else dialog.showModal();
}

/** @type {Record<string, [string, () => unknown]>} */
const keys = {
  j: [t("Next message or row"), () => step(1)],
  k: [t("Previous message or row"), () => step(-1)],
  h: [t("Out one level"), goOut],
  l: [t("Drill in"), drillIn],
  n: [t("Next unread message or row"), nextUnread],
  f: [t("Switch between nested and flat"), switchOrder],
  "/": [t("Search"), () => (one("main input[type=search]") ?? one("input[type=search]"))?.focus()],
  Escape: [t("Close help, or fold the thread tree"), () => one(".two")?.classList.toggle("folded")],
  "?": [t("Show or hide this help"), toggleHelp],
};
if (!one("input[type=search]")) delete keys["/"];

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || !Object.hasOwn(keys, event.key)) return;
  if (event.target instanceof HTMLElement && event.target.matches("input:not([type=radio], [type=checkbox]), textarea, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  event.preventDefault();
  if (!one("dialog[open]")) keys[event.key][1]();
  else if (event.key === "Escape" || event.key === "?") toggleHelp();
});
