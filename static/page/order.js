// The order of a thread's messages, nested or flat, which stays as the reader has chosen it.
import { all, load, nestedLink, one, save } from "./dom.js";
import { remember, way } from "./place.js";
import { chosen, current, goTo } from "./rows.js";

const nested = all(".ms > *");
const buttons = /** @type {HTMLInputElement[]} */ (all(".switch input"));

/** In a thread of several pages, each order has pages of its own. */
const otherOrder = /** @type {HTMLAnchorElement | null} */ (one(".switch a"));

/**
 * The style sheet can order the messages by itself, but Tab and a screen reader follow the markup.
 * @param {boolean} flat
 */
function arrange(flat) {
  const rank = (/** @type {HTMLElement} */ message) => Number(message.style.getPropertyValue("--o"));
  const order = flat ? nested.toSorted((a, b) => rank(a) - rank(b)) : nested;
  if (all(".ms > *").some((message, i) => message !== order[i])) one(".ms")?.append(...order);
  buttons[Number(flat)].checked = true;
  way.flat = flat;
}

/** The message to keep in view. A reader who has scrolled up to the switch means the one chosen before. */
const messageAtHand = () => ((one(".switch")?.getBoundingClientRect().bottom ?? 0) > 0 ? chosen : current());

/** @type {HTMLElement | undefined} */
let kept;

for (const button of buttons) {
  // By the time of the click's own handlers, the style sheet has moved the messages.
  button.addEventListener("pointerdown", () => (kept = messageAtHand()));
  button.addEventListener("change", () => {
    const message = kept ?? messageAtHand();
    kept = undefined;
    arrange(button.value === "flat");
    save("flat", way.flat);
    if (message) goTo(message);
    remember(location.pathname + (way.flat ? "?flat" : "") + (location.hash === "#flat" ? "" : location.hash));
  });
}

otherOrder?.addEventListener("click", () => {
  const message = messageAtHand();
  save("flat", !way.flat);
  if (!message?.dataset.page) return;
  const folder = otherOrder.href.replace(/(\d+\/)?(index\.html)?(#.*)?$/, "");
  otherOrder.href = `${folder}${message.dataset.page === "1" ? "" : `${message.dataset.page}/`}${/index\.html/.exec(otherOrder.href) ?? ""}#${message.id}`;
});

/** Shows the thread in its other order. */
export function switchOrder() {
  if (buttons.length) kept = messageAtHand();
  (otherOrder ?? buttons.find((button) => !button.checked))?.click();
}

const flatLink = nestedLink?.previousElementSibling;
if (buttons.length) {
  const asked = location.hash === "#flat" || location.search === "?flat";
  arrange(asked || (way.flat ?? load("flat") === true));
} else if (otherOrder) {
  way.flat = !!one(".thread.flat");
} else if (nestedLink && flatLink instanceof HTMLAnchorElement) {
  // On a message's page, both links lead to the message, and h follows the one that the reader prefers.
  if (flatLink.hash === "#flat") Object.assign(flatLink, { search: "flat", hash: nestedLink.hash });
  if (way.flat ?? load("flat") === true) {
    delete nestedLink.dataset.key;
    flatLink.dataset.key = "h";
  }
  for (const link of [flatLink, nestedLink]) {
    link.addEventListener("click", (event) => {
      way.flat = link === flatLink;
      if (event.isTrusted) save("flat", way.flat);
    });
  }
}
