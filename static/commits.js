// Finds the patch that a commit was made from, for all/commit/HASH and the search box.
import { locateHash, lookUp } from "./locate.js";

/**
 * @param {string} root the site's address, ending in a slash
 * @param {string} hash 12 or more digits of the commit's hash
 * @returns {Promise<import("./locate.js").Place | null>}
 */
export async function locateCommit(root, hash) {
  const asked = hash.toLowerCase();
  const entry = await lookUp(root, asked);
  if (entry?.[0] !== "c") return null;
  // A reply may have announced fewer digits than are asked for.
  const [known, message, permalink] = entry.slice(1).split(" ");
  const place = known.startsWith(asked) || asked.startsWith(known) ? await locateHash(root, message) : null;
  return place && { ...place, permalink: permalink ?? place.permalink };
}
