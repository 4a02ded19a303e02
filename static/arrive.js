// Takes the reader where an address with no file of its own leads, or says why it cannot.
import { decode, describeSite, topOf } from "./locate.js";
import { openerTarget, resolve } from "./resolve.js";
import { phrase, t } from "./translate.js";

/** @import {Found} from "./resolve.js" */

/**
 * Writes in the page's status line, under a new heading if one is given.
 * @param {string} heading
 * @param {(string | Node)[]} words
 */
export function say(heading, ...words) {
  const title = document.querySelector("h1");
  if (title && heading) {
    title.hidden = false;
    document.title = title.textContent = heading;
  }
  document.getElementById("status")?.replaceChildren(...words);
}

/**
 * @param {string} href
 * @param {string} textContent
 */
export const link = (href, textContent) => Object.assign(document.createElement("a"), { href, textContent });

/**
 * @param {string} root the site's address, ending in a slash
 * @param {string} path what was asked for under it, percent-encoded
 * @param {string} fragment with its #, or empty
 * @returns {Promise<boolean>} false if the address names nothing
 */
export async function arrive(root, path, fragment) {
  // A link through an opener outlives it, when the month's threads are no longer packed.
  if (/^all\/[\d-]+\/packed\/$/.test(path) && location.search) return arrive(root, ...openerTarget(location.search.slice(1), location.hash));
  const { found, moved, id, commit, fragment: given } = await resolve(root, path, fragment);
  if (moved !== undefined) moveOn(root, moved, fragment);
  else if (found?.file && found.file !== "changes") await arriveAtFile(root, found, found.file, path);
  else if (found) await arriveAtPage(root, found, path, given ?? fragment);
  else if (id) say("", t("This archive does not hold the message {1}.", `<${id}>`));
  else if (commit) say("", t("This archive knows of no patch that became the commit {1}.", commit));
  return (found ?? moved ?? id ?? commit) !== undefined;
}

/**
 * Goes to a URL, with this address's query and anchor unless it has its own.
 * @param {string} root
 * @param {string} url from the root, or absolute
 * @param {string} fragment
 */
function moveOn(root, url, fragment) {
  const to = new URL(/^https?:\/\//.test(url) ? url : root + url);
  to.search ||= location.search;
  to.hash ||= fragment;
  location.replace(to);
}

/**
 * @param {string} root
 * @param {Found} found
 * @param {string} path
 * @param {string} fragment
 */
async function arriveAtPage(root, { place, folders, thread, file }, path, fragment) {
  const [page, anchor] = place.thread.split("#");
  const within = /^#[mc]-/.test(fragment) ? fragment : `#${anchor}`;
  // The pages that the address may mean, the likeliest first. On lore, T/ is the flat view and t/ the nested one.
  const urls = [thread === "T" ? `${page}?flat#${anchor}` : page + within];
  if (file) urls.unshift(...folders.map((folder) => `${folder}${file}/${fragment}`));
  else if (!thread && !place.permalink.includes("#")) urls.unshift(place.permalink + fragment);
  else if (thread?.[0] === "t" && folders.includes(topOf(page))) urls.unshift(`${topOf(page)}${thread}/${location.search === "?flat" ? "?flat" : ""}${fragment}`);

  if (place.packedIn) {
    const { showFirst } = await import("./packed/show.js");
    if (await showFirst(root, place.packedIn, topOf(page), urls)) return;
  }
  const url = await firstPresent(root, urls, path);
  if (url) location.replace(root + url);
  else say(t("This page is not on the site"), t("It is too large for the site's host."), " ", ...(await whereTheMailIs(root, place)));
}

/**
 * Returns the first URL that has a file.
 * @param {string} root
 * @param {string[]} urls
 * @param {string} missing a path that is known to have none
 */
async function firstPresent(root, urls, missing) {
  const isThatOne = (/** @type {string} */ url) => root + missing === location.origin + location.pathname && !/%2f/i.test(missing) &&
    decode(url.replace(/[?#].*/, "")) === decode(missing);
  for (const url of urls) {
    if (!isThatOne(url) && (await fetch(root + url, { method: "HEAD", cache: "no-cache" })).ok) return url;
  }
  return undefined;
}

/** Why the smaller layouts lack a file. @type {Record<string, string>} */
const reasons = {
  raw: t("To fit its host, this archive keeps no separate copy of this message's mail."),
  "t.atom": t("To fit its host, this archive keeps no feed of this thread. Each list has one."),
  "series.mbox.gz": t("This archive keeps no series.mbox.gz here: the message starts no series, or the file was left out to fit the host."),
};

/**
 * @param {string} root
 * @param {Found} found
 * @param {string} file
 * @param {string} path
 */
async function arriveAtFile(root, { place, folders }, file, path) {
  const top = topOf(place.thread);
  const urls = [...folders, ...(file.startsWith("t.") ? [top] : [])].map((folder) => folder + file);
  if (place.packedIn) {
    const { saveFirst } = await import("./packed/save.js");
    if (await saveFirst(root, place, urls)) return;
  }
  const url = await firstPresent(root, urls, path);
  if (url) return location.replace(root + url);
  if (place.absent && !file.startsWith("t.")) {
    return say(t("This message is not on the site"), t("It was removed, or never reached the archive."), " ", link(root + place.thread, t("Read its thread")), ".");
  }
  const isMail = file === "raw" || file.endsWith(".mbox.gz");
  const isFull = !place.permalink.includes("#");
  const reason = isMail && !(await describeSite(root)).downloads ? t("This archive hides addresses, so it does not offer the mail itself.")
    : (isFull ? undefined : reasons[file]) ?? t("The message has no such file, or it is too large for the site's host.");
  say(t("This file is not on the site"), `${reason} `, ...(await whereTheMailIs(root, place, file)), link(root + place.permalink, t("Read the message")), ".");
}

/**
 * @param {string} root
 * @param {import("./locate.js").Place} place
 * @param {string} [missing] the file that was asked for
 */
async function whereTheMailIs(root, place, missing) {
  if (!(await describeSite(root)).downloads) return [];
  const monthly = link(`${root}mirror/`, t("the monthly mboxes"));
  const ofThread = link(`${root}${topOf(place.thread)}t.mbox.gz`, t("the thread's mbox"));
  return [...(missing === "t.mbox.gz" ? phrase("For the mail, see {1}.", monthly) : phrase("For the mail, see {1} or {2}.", ofThread, monthly)), " "];
}
