// Works out which message an address with no file of its own names.
import { hashedFolder, locateHash, lookUp, plainFolder } from "./locate.js";
import { sha256 } from "./sha256.js";

/** What may follow an ID, on this site or on lore. */
const view = /\/(?:([tT](?:\/flat)?(?:\/\d+)?)|(t\.mbox\.gz|t\.atom|raw|series\.mbox\.gz|changes|\d+-[\w.-]+))$/;

/** @param {string} text */
export function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * The ways to read a path as an ID and a view of it. An ID can hold slashes and
 * end in one, and people paste IDs with brackets, or without escaping them.
 * @param {string} rest the path after its first folder
 * @returns {{id: string, thread?: string, file?: string}[]}
 */
function readings(rest) {
  const whole = rest.replace(/\/index\.html$/, "/");
  const bare = whole.replace(/\/$/, "");
  const match = view.exec(bare);
  /** @type {{id: string, thread?: string, file?: string}[]} */
  const ways = [{ id: bare }, { id: whole }];
  if (match) ways.unshift({ id: bare.slice(0, match.index), thread: match[1], file: match[2] });
  return ways.flatMap((way) => [decode(way.id), way.id].map((id) => ({ ...way, id: id.replace(/^<(.*)>$/, "$1") })));
}

/**
 * What an address asks for.
 * @typedef {object} Found
 * @property {import("./locate.js").Place} place
 * @property {string[]} folders where the message's permalink may be
 * @property {string} [thread] what follows the ID if that names a page of its thread, such as "t/2"
 * @property {string} [file] or else the file under the message
 */

/**
 * @param {string} root the site's address, ending in a slash
 * @param {string} path what was asked for under it, percent-encoded
 * @returns {Promise<{found?: Found, moved?: string, id?: string}>} a message, or the URL
 *   that an old link leads to, or else the ID that was not found
 */
export async function resolve(root, path) {
  const [first, ...more] = path.split("/");
  const rest = more.join("/");

  // Each look-up costs a request, and no old server's pages lie under these.
  if (first !== "all" && first !== "id") {
    const old = decode(path).replace(/(^|\/)index\.html$/, "$1");
    const moved = (await lookUp(root, sha256(`old ${old}`))) ?? (await lookUp(root, sha256(`old ${old}/`)));
    if (moved) return { moved };
  }

  // Any first folder will do: a list's name here or on another archive, or r.
  const ways = [...(rest ? readings(rest) : []), ...readings(path)];
  for (const { id, thread, file } of ways) {
    const isHash = first === "id" && /^[0-9a-f]{32}$/.test(id);
    const hash = isHash ? id : sha256(id);
    const place = await locateHash(root, hash, isHash ? undefined : id);
    // An ID with other characters has no plain folder, and must not be taken for a path.
    const plain = /^[\w.+=$%@/-]+$/.test(id) && !/(^|\/)\./.test(id) && !isHash ? [plainFolder(id)] : [];
    if (place) return { found: { place, folders: [...plain, hashedFolder(hash)], thread, file } };
  }
  return { id: ways.find((way) => way.id.includes("@"))?.id };
}
