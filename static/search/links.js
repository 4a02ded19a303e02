// Finds the message that a pasted ID or link names. Only such a query loads this.
import { decode, locate } from "../locate.js";

/** @import {Named} from "./pasted.js" */

/**
 * @param {string} root the site's address, ending in a slash
 * @param {string[]} spellings the ways to read what was pasted, the likeliest first
 * @param {boolean} isLink whether it looks like a link
 * @returns {Promise<Named>}
 */
export async function lookUp(root, spellings, isLink) {
  let id = isLink ? undefined : spellings[0];
  for (const text of spellings) {
    for await (const named of readings(root, text, isLink)) {
      if (named.place) return named;
      id ??= named.id;
    }
  }
  return { id };
}

/**
 * Looks a text up in each way in which it may name a message.
 * @param {string} root
 * @param {string} text
 * @param {boolean} isLink
 * @returns {AsyncGenerator<Named>}
 */
async function* readings(root, text, isLink) {
  const hasScheme = /^https?:/i.test(text);
  // An ID may have slashes and dots, so what has no scheme may be one.
  for (const id of hasScheme ? [] : new Set([text, decode(text).replace(/^<(.*)>$/, "$1")])) yield { place: await locate(root, id) };
  if (!isLink && !text.includes("/")) return;

  // The Wayback Machine and the link checkers of mail servers wrap a link in one of their own.
  const inner = /[?&]\w+=(https?%3A[^&]*)/i.exec(text)?.[1];
  const link = inner ? decode(inner) : text.replace(/^.+\/(?=https?:\/\/)/, "");
  // MARC, Gmane and The Mail Archive take the ID in the query, and PostgreSQL's archive has a reply's as the anchor.
  for (const [, value] of link.matchAll(/(?:[?&]\w+=|#)([^&#]*(?:@|%40)[^&#]*)/g)) {
    const id = decode(value).replace(/^["<]+|[">]+$/g, "");
    if (!/^(all|id)\//.test(id)) yield { id, place: await locate(root, id) };
  }
  const { resolveLink } = await import("../resolve.js");
  yield resolveLink(root, hasScheme || /^([\w-]+\.)+[a-z]{2,}\//.test(link) ? link : root + link.replace(/^[./]*\//, ""));
}
