// Works out which message an address names, for 404.html, the search box and anchors alike.
import { anchorForm, hashForm, linkForm, openerForm, openerQueryForm, viewForm } from "./forms.js";
import { decode, hashedFolder, locateHash, plainFolder } from "./locate.js";
import { sha256 } from "./sha256.js";

/** @import {Place} from "./locate.js" */

/** How many slashes of its own an ID in a link to another host may have. */
const MAX_SLASHES = 8;

/** A permalink does without this module. */
const oldLinks = () => import("./oldlinks.js");

/**
 * The ways to read a path as an ID and a view of it. An ID can hold slashes and
 * end in one, and people paste IDs with brackets, or without escaping them.
 * @param {string} rest the path after its first folder
 * @returns {{id: string, thread?: string, file?: string}[]}
 */
function readings(rest) {
  const whole = rest.replace(/\/index\.html$/, "/");
  const bare = whole.replace(/\/$/, "");
  const match = viewForm.exec(bare);
  /** @type {{id: string, thread?: string, file?: string}[]} */
  const ways = [{ id: bare }, { id: whole }];
  if (match) ways.unshift({ id: bare.slice(0, match.index), thread: match[1], file: match[2]?.replace(/\.mbox$/, ".mbox.gz") });
  return ways.flatMap((way) => [decode(way.id), way.id].map((id) => ({ ...way, id: id.replace(/^<(.*)>$/, "$1") })));
}

/**
 * What an address asks for.
 * @typedef {object} Found
 * @property {Place} place
 * @property {string[]} folders where the message's permalink may be
 * @property {string} [thread] what follows the ID if that names a page of its thread, such as "t/2"
 * @property {string} [file] or else the file under the message
 */

/**
 * One of these at most is set, but for fragment.
 * @typedef {object} Answer
 * @property {Found} [found]
 * @property {string} [fragment] the anchor to go to under that, if the site gives one
 * @property {string} [moved] the URL that an old link leads to: from the root, or absolute
 * @property {string} [id] the ID that was not found
 * @property {string} [commit] the commit that was not found
 */

/**
 * @param {string} root the site's address, ending in a slash
 * @param {string} path what was asked for under it, percent-encoded
 * @param {string} [fragment] with its #
 * @returns {Promise<Answer>}
 */
export async function resolve(root, path, fragment = "") {
  const commit = /^all\/commit\/([0-9a-f]{12,64})(?:\/(?:index\.html)?)?$/i.exec(path)?.[1];
  if (commit) {
    const place = await (await import("./commits.js")).locateCommit(root, commit);
    return place ? { found: { place, folders: [] } } : { commit };
  }
  // Each look-up costs a request, and no old server's pages lie under these.
  const isOwn = /^(all|id)\//.test(path);
  const [anchored, answer] = await Promise.all([
    fragment.startsWith("#m-") ? null : locateAnchor(root, fragment),
    isOwn ? byID(root, path) : byOldPath(root, path).then((old) => old ?? byID(root, path)),
  ]);
  // In lore's and HyperKitty's links to a reply, the path names only the thread.
  if (anchored) return { found: { place: anchored, folders: [], thread: answer.found?.thread === "T" ? "T" : "t" } };
  if (answer.found || answer.moved !== undefined) return answer;
  const old = isOwn ? await byOldPath(root, path) : undefined;
  return old ?? (answer.id ? answer : { moved: await (await oldLinks()).listPage(root, path) });
}

/**
 * Finds the message that a whole link names: to this site, to the server that it
 * replaced, or to any archive that has Message-IDs in its paths.
 * @param {string} root
 * @param {string} link
 * @returns {Promise<{place?: Place, id?: string}>} the message, or else the ID that was not found
 */
export async function resolveLink(root, link) {
  const [, host, whole, query, fragment] = linkForm.exec(link) ?? ["", "", "", "", ""];
  const [path, anchor] = openerForm.test(whole) ? openerTarget(query, fragment) : [whole, fragment];
  const anchored = await locateAnchor(root, anchor);
  const segments = path.split("/");
  // The ID ends with the last segment that has an @, and may have slashes of its own.
  let end = segments.findLastIndex((segment, i) => decode(segment).includes("@") || segments[i - 1] === "id" && isHash(segment)) + 1;
  if (end === 0 && host === "lore.kernel.org" && segments[1]) end = 2;

  const base = new URL(root).pathname.slice(1);
  let answer = await byOldPath(root, path);
  if (base && path.startsWith(base)) answer ??= await byOldPath(root, path.slice(base.length));
  if (!answer) {
    const starts = Array.from({ length: Math.min(end, MAX_SLASHES) }, (_, i) => Math.max(end - 2 - i, 0));
    const answers = await Promise.all(starts.map((start) => byID(root, segments.slice(start, end).join("/"))));
    answer = answers.find((each) => each.found) ?? answers[0];
  }
  // Only the path can give the message's own page, which is better than its place in the thread.
  const named = answer?.found?.place;
  return { place: anchored && anchored.thread !== named?.thread ? anchored : named, id: answer?.id };
}

/**
 * Finds the message that an anchor names, in this site's spelling, lore's or HyperKitty's.
 * @param {string} root
 * @param {string} fragment with its #
 * @returns {Promise<Place | null>}
 */
export async function locateAnchor(root, fragment) {
  const [, own, lore, hyperKitty] = anchorForm.exec(fragment) ?? [];
  if (own) return locateHash(root, own);
  return (lore ?? hyperKitty) ? (await oldLinks()).locateSHA1(root, lore ?? hyperKitty) : null;
}

/**
 * Reads an opener's query: a URL from the root, with any anchor straight after it.
 * @param {string} search without its ?
 * @param {string} fragment the opener's own, which comes first
 * @returns {[string, string]} the path and the fragment
 */
export function openerTarget(search, fragment) {
  // Some sites that pass a link on take its query for a form's, and encode it again.
  const query = search.split("&")[0];
  const target = query.includes("/") ? query : decode(query.replace(/=$/, ""));
  const [, path, anchor] = openerQueryForm.exec(target) ?? ["", "", ""];
  return [path, fragment || (anchor ? `#${anchor}` : "")];
}

/**
 * @param {string} root
 * @param {string} path
 * @returns {Promise<Answer | undefined>} nothing if it is not an old server's path
 */
async function byOldPath(root, path) {
  const { hyperKittyName, locateSHA1, oldTarget } = await oldLinks();
  const moved = await oldTarget(root, decode(path));
  if (moved !== undefined) {
    const [, target, fragment] = /^((?:all\/.*@|id\/)[^?#]*)(#.*)?$/.exec(moved) ?? [];
    const { found } = target ? await byID(root, target) : {};
    return found ? { found, fragment } : { moved };
  }
  const name = hyperKittyName(path);
  if (!name) return undefined;
  const place = await locateSHA1(root, name);
  return place ? { found: { place, folders: [], thread: "t" } } : {};
}

/** @param {string} name */
const isHash = (name) => hashForm.test(name);

/**
 * @param {string} root
 * @param {string} path
 * @returns {Promise<Answer>}
 */
async function byID(root, path) {
  const [first, ...more] = path.split("/");
  const rest = more.join("/");
  // Any first folder will do: a list's name here or on another archive, or r.
  const ways = [...(rest ? readings(rest) : []), ...readings(path)];
  for (const { id, thread, file } of ways) {
    const hashed = first === "id" && isHash(id);
    const hash = hashed ? id : sha256(id);
    const place = await locateHash(root, hash, hashed ? undefined : id);
    // An ID with other characters has no plain folder, and must not be taken for a path.
    const plain = /^[\w.+=$%@/-]+$/.test(id) && !/(^|\/)\./.test(id) && !hashed ? [plainFolder(id)] : [];
    if (place) return { found: { place, folders: [...plain, hashedFolder(hash)], thread, file } };
  }
  return { id: ways.find((way) => way.id.includes("@"))?.id };
}
