// Finds a message in the table under data/ids/, which docs/urls.md describes.
import { sha256 } from "./sha256.js";

/**
 * @typedef {object} Site
 * @property {number} digits how many digits of a hash name its shard
 * @property {boolean} downloads whether the site offers its mail
 * @property {boolean} search whether it has a search page
 * @property {number} oldShards how many files the table of old links has
 * @property {boolean} [oldPaths] whether that has any path
 * @property {Record<string, string>} [renamed] a list's name by each of its old ones
 * @property {Record<string, number>} [packs] how many packs each month has
 */

/**
 * Both URLs are relative to the site's root.
 * @typedef {object} Place
 * @property {string} permalink the best page for the message
 * @property {string} thread the message on its thread's page
 * @property {string} [packedIn] the month whose packs hold that page, if any
 * @property {boolean} absent whether it was removed, or never came
 */

/** @param {string} text */
export function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // a bare % is an ID's own
  }
}

/** @param {string} id */
export const plainFolder = (id) => `all/${id.replace(/[%+]/g, encodeURIComponent)}/`;

/** @param {string} hash */
export const hashedFolder = (hash) => `id/${hash.slice(0, 32)}/`;

/**
 * The permalink of a thread's top.
 * @param {string} page one of the thread's pages, with or without a fragment
 */
export const topOf = (page) => page.replace(/t\/(flat\/)?(\d+\/)?(#.*)?$/, "");

/** @type {Map<string, Promise<any>>} */
const fetched = new Map();

/**
 * @param {string} url
 * @returns {Promise<any>}
 */
export function fetchJSON(url) {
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
export const describeSite = (root) => fetchJSON(`${root}data/site.json`);

/**
 * What a list is called now, if this is one of its old names.
 * @param {string | URL} root
 * @param {string} name
 */
export const newName = async (root, name) => new Map(Object.entries((await describeSite(root)).renamed ?? {})).get(name);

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
  if (!entry || entry[0] === "c") return null;
  if (entry[0] === "f") return locateHash(root, entry.slice(1));
  const [page, packedIn] = entry.slice(1).split(" ");
  const thread = `${page}#m-${hash.slice(0, 12)}`;
  let permalink = thread;
  if (entry[0] === "h" && hash.length >= 32) permalink = hashedFolder(hash);
  if (entry[0] === "p" && id) permalink = plainFolder(id);
  return { permalink, thread, packedIn, absent: entry[0] === "a" };
}

/**
 * @param {string | URL} root the site's address, ending in a slash
 * @param {string} id a Message-ID without brackets
 * @returns {Promise<Place | null>}
 */
export const locate = (root, id) => locateHash(root, sha256(id), id);
