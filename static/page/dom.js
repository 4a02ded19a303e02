// What the other modules here share.

/** The site's address, ending in a slash. */
export const root = new URL("../..", import.meta.url).href;

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement[]}
 */
export const all = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** @type {(selector: string, within?: ParentNode) => HTMLElement | null} */
export const one = (selector, within = document) => within.querySelector(selector);

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @returns {HTMLElementTagNameMap[K]}
 */
export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/**
 * Opens every fold that an element lies in.
 * @param {Element} element
 */
export function unfold(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
}

/**
 * The top's permalink, from the root, of the thread that a URL is a page of. It is the same through an opener.
 * @param {string} url
 */
export const threadOf = (url) => /([^?#]*\/)t\/(flat\/)?(\d+\/)?(index\.html)?(m-\w+)?(\?flat)?(#.*)?$/.exec(url.replace(root, ""))?.[1];

/** The link from a message's page to its place in its thread. */
export const nestedLink = /** @type {HTMLAnchorElement | null} */ (one(".ov [data-key=h]"));

/** The thread that this page shows, or shows a message of. */
export const thread = one(".thread") ? threadOf(location.href) : threadOf(nestedLink?.href ?? "");

/**
 * What this site keeps in the browser under a name. It is nothing where storage is refused.
 * @param {string} name
 * @returns {any}
 */
export function load(name) {
  try {
    return JSON.parse(localStorage.getItem(`threadpress ${root} ${name}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function save(name, value) {
  try {
    localStorage.setItem(`threadpress ${root} ${name}`, JSON.stringify(value));
  } catch {
    // The reader does without.
  }
}
