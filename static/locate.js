// Finds a message in the table under data/ids/, which docs/urls.md describes.
import { sha256 } from "./sha256.js";

/**
 * @typedef {object} Site
 * @property {number} digits how many digits of a hash name its shard
 */

/**
 * Both URLs are relative to the site's root.
 * @typedef {object} Place
 * @property {string} permalink the best page for the message
 * @property {string} thread the message on its thread's page
 */

/** @type {Map<string, Promise<any>>} */
const fetched = new Map();

/**
 * @param {string} url
 * @returns {Promise<any>}
 */
function fetchJSON(url) {
  let answer = fetched.get(url);
  if (!answer) {
    // The table changes with every build, so the browser must ask if its copy is good.
    answer = fetch(url, { cache: "no-cache" }).then((response) => {
      if (!response.ok) throw new Error(`${url} gave status ${response.status}`);
      return response.json();
    });
    fetched.set(url, answer);
    answer.catch(() => fetched.delete(url));
  }
  return answer;
}

/**
 * @param {string | URL} root
 * @returns {Promise<Site>}
 */
const describeSite = (root) => fetchJSON(`${root}data/site.json`);

/**
 * @param {string | URL} root
 * @param {string} hash at least 12 hex digits
 * @returns {Promise<string | undefined>}
 */
export async function lookUp(root, hash) {
  const { digits } = await describeSite(root);
  return (await fetchJSON(`${root}data/ids/${hash.slice(0, digits)}.json`))[hash.slice(0, 12)];
}

/**
 * @param {string | URL} root
 * @param {string} hash the start of an ID's SHA-256
 * @param {string} [id] that ID, if known
 * @returns {Promise<Place | null>}
 */
export async function locateHash(root, hash, id) {
  const entry = await lookUp(root, hash);
  if (!entry) return null;
  const thread = `${entry.slice(1)}#m-${hash.slice(0, 12)}`;
  let permalink = thread;
  if (entry[0] === "h" && hash.length >= 32) permalink = `id/${hash.slice(0, 32)}/`;
  if (entry[0] === "p" && id) permalink = `all/${id.replace(/[%+]/g, encodeURIComponent)}/`;
  return { permalink, thread };
}

/**
 * @param {string | URL} root the site's address, ending in a slash
 * @param {string} id a Message-ID without brackets
 * @returns {Promise<Place | null>}
 */
export const locate = (root, id) => locateHash(root, sha256(id), id);
