// Recognises a pasted Message-ID, link or commit, in whatever a mail or a commit puts around it.
import { prefixNamed } from "./fields.js";

/**
 * The message, or else the ID or commit that was not found, if there is one.
 * @typedef {{place?: import("../locate.js").Place | null, id?: string, commit?: string}} Named
 */

/** A quote's marks, a footnote's number, a trailer's or header's name, and the text of a Markdown link. */
const BEFORE = /^(?:[>*-]+\s+)*(?:\[\w{1,3}\]:?\s*)?(?:([a-z][a-z-]*):(?:\s+|(?=<|https?:))|(id|mid|msgid|message-id|news|message):(?:\/\/)?)?(?:\[[^\]]*\](?=\())?/i;
/** A footnote's number, or a trailer's comment. */
const AFTER = /\s+(?:\[[^\]]*\]|\(\w{1,3}\)|#\s.*|#\w+)[.,;]?$/;
/** The fields whose value is an ID. In others, what looks like one is an address. */
const ID_FIELD = /^(message-id|in-reply-to|references|archived-at|link|closes|id)$/i;
/** A link has a scheme or a host, or is a path or an anchor that only an archive has. */
const LINK = /^(?:https?:\/\/|(?:[\w-]+\.)+[a-z]{2,}\/.)|(?:^|\/)(?:id\/[0-9a-f]{32}|(?:message|thread)\/[A-Z2-7]{32}|[\w-]+\/\d{6,}\.html|all\/.*%40)|#m-?[0-9a-f]{12}/;
/** A commit's hash: alone, as git log or a Fixes line gives it, or in a forge's link. */
const COMMIT = /^(?:(?:fixes|commit):?\s*|(?:link:\s*)?https?:\S*(?:\/c\/|\/commits?\/|[?&;](?:id|h)=))?([0-9a-f]{12,64})(?:\/|\s+\(.*)?$/i;

/**
 * @param {string} root the site's address, ending in a slash
 * @param {string} query
 * @returns {{text: string, named: Promise<Named>} | undefined} nothing for an ordinary query; else
 *   the ID, link or hash alone, and what it names
 */
export function findPasted(root, query) {
  const commit = COMMIT.exec(query)?.[1];
  if (commit) return { text: commit, named: import("../commits.js").then(async ({ locateCommit }) => ({ commit, place: await locateCommit(root, commit) })) };
  const [before, field] = BEFORE.exec(query) ?? [""];
  const word = query.slice(before.length).replace(AFTER, "");
  const bare = /^[<([{'‘«]*([^\s"]+?)[>)\]}'’».,;:!?。]*$/.exec(word)?.[1] ?? /^<([^<>]+)>$/.exec(word)?.[1];
  if (!bare || bare[0] === "-" && word[0] !== "<" || prefixNamed(/^\(*([a-z-]+):/i.exec(word)?.[1] ?? "")) return undefined;
  const isIDField = ID_FIELD.test(field ?? "id");
  if (!isIDField && prefixNamed(field)) return undefined;
  const isLink = LINK.test(bare);
  if (!isLink && !(isIDField && (/.(@|%40)./.test(bare) || /^<.*>$/.test(word)))) return undefined;
  // Nearly always the punctuation is the sentence's, but an ID may end in some: id@[192.0.2.1].
  const ending = word.slice(word.indexOf(bare) + bare.length).replace(/>.*/, "").slice(0, 2);
  const spellings = Array.from({ length: ending.length + 1 }, (_, length) => bare + ending.slice(0, length));
  return { text: bare, named: import("./links.js").then(({ lookUp }) => lookUp(root, spellings, isLink)) };
}
