// Works out where an address with no file of its own should lead.
import { locate, locateHash, lookUp } from "./locate.js";
import { sha256 } from "./sha256.js";

/** What may follow an ID, on this site or on lore. */
const view = /\/(?:([tT])(?:\/flat)?(?:\/\d+)?|(t\.mbox\.gz|t\.atom|raw|series\.mbox\.gz|changes))$/;

/** @param {string} text */
function decode(text) {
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
 * @param {import("./locate.js").Place} place
 * @param {{thread?: string, file?: string}} way
 * @param {string} fragment
 * @returns {string}
 */
function choose(place, { thread, file }, fragment) {
  const [page, anchor] = place.thread.split("#");
  const top = page.replace(/t\/(\d+\/)?$/, "");
  // On lore, T/ is the flat view and t/ the nested one.
  if (thread === "T") return `${page}?flat#${anchor}`;
  if (thread) return /^#m-/.test(fragment) ? page + fragment : place.thread;
  if (file === "t.mbox.gz" || file === "t.atom") return top + file;
  if (place.permalink.includes("#")) return /^#m-/.test(fragment) ? page + fragment : place.permalink;
  return place.permalink + (file === "raw" ? file : fragment);
}

/**
 * @param {string} root the site's address, ending in a slash
 * @param {string} path what was asked for under it, percent-encoded
 * @param {string} fragment with its #, or empty
 * @returns {Promise<{url?: string, id?: string}>} where to go, or else the ID that was not found
 */
export async function forward(root, path, fragment) {
  const [first, ...more] = path.split("/");
  const rest = more.join("/");
  /** @param {string} to */
  const isElsewhere = (to) => decode(to.replace(/[?#].*/, "")) !== decode(path) || /%2f/i.test(path);

  const old = decode(path).replace(/(^|\/)index\.html$/, "$1");
  const moved = (await lookUp(root, sha256(`old ${old}`))) ?? (await lookUp(root, sha256(`old ${old}/`)));
  if (moved) return { url: root + moved };

  // Any first folder will do: a list's name here or on another archive, or r.
  const ways = [...(rest ? readings(rest) : []), ...readings(path)];
  for (const way of ways) {
    const place = first === "id" && /^[0-9a-f]{32}$/.test(way.id) ? await locateHash(root, way.id) : await locate(root, way.id);
    if (!place) continue;
    // If the file that this leads to is missing too, the thread's page is not.
    const to = [choose(place, way, fragment), place.permalink, place.thread].find(isElsewhere);
    if (to) return { url: root + to };
  }
  return { id: ways.find((way) => way.id.includes("@"))?.id };
}
