// Recognises a pasted Message-ID or link. resolve.js says which message it names.
import { locate } from "../locate.js";

/**
 * @param {string} root the site's address, ending in a slash
 * @param {string} query
 * @returns {Promise<{place?: import("../locate.js").Place | null, id?: string}> | undefined} nothing
 *   for an ordinary query; else the message, or the ID that was not found
 */
export function findPasted(root, query) {
  const text = query.trim().replace(/^(message-id|in-reply-to|archived-at|link|closes|id):\s*/i, "");
  const link = /^<?(https?:\/\/[^\s>]+|lore\.kernel\.org\/[^\s>]*)\S*$/i.exec(text)?.[1].replace(/^lore/i, "https://lore");
  if (link) return import("../resolve.js").then(({ resolveLink }) => resolveLink(root, link));
  const id = (/^<([^<>]+)>$/.exec(text) ?? /^((?![a-z]{1,4}:|[-(])[^\s"]+@[^\s"]+)$/.exec(text))?.[1];
  return id ? locate(root, id).then((place) => ({ place, id })) : undefined;
}
