// Saves a packed thread's attachments, and its mail, which is put together from the monthly files.
import { link, say } from "../arrive.js";
import { fetchGzip, gzip } from "../gzip.js";
import { topOf } from "../locate.js";
import { sha256 } from "../sha256.js";
import { phrase, t } from "../translate.js";
import { Pack } from "./pack.js";

/** @import {Piece} from "./pack.js" */

const SEPARATOR = new TextEncoder().encode("From ");

/**
 * The messages of an mboxrd, in which no other line starts as a separator does.
 * @param {Uint8Array<ArrayBuffer>} mbox
 */
function* entriesOf(mbox) {
  let start = 0;
  for (let line = mbox.indexOf(10) + 1; line > 0; line = mbox.indexOf(10, line) + 1) {
    if (line < mbox.length && !SEPARATOR.every((byte, i) => mbox[line + i] === byte)) continue;
    yield mbox.subarray(start, line);
    start = line;
  }
}

/**
 * Finds some pieces' entries in their months' mail.
 * @param {string} root
 * @param {Piece[]} pieces
 * @returns {Promise<Map<string, Uint8Array<ArrayBuffer>>>} by their sums
 */
async function findEntries(root, pieces) {
  const found = new Map();
  for (const month of new Set(pieces.map((piece) => piece.month))) {
    const sought = pieces.filter((piece) => piece.month === month);
    const sizes = new Set(sought.map((piece) => piece.size));
    for (let part = 1; sought.some((piece) => !found.has(piece.sum)); part++) {
      for (const entry of entriesOf(await fetchGzip(`${root}${month}mail${part > 1 ? `-${part}` : ""}.mbox.gz`))) {
        if (sizes.has(entry.length)) found.set(sha256(entry).slice(0, sought[0].sum.length), entry.slice());
      }
      // A host that answers every address with a page would otherwise be asked for ever.
      if (part > 1000) throw new Error(`${month} lacks a message`);
    }
  }
  return found;
}

/**
 * @param {Pack} pack
 * @param {string} url from the site's root
 * @returns {Promise<HTMLAnchorElement>} a link that saves the file
 */
async function download(pack, url) {
  const pieces = pack.entry(url)?.mail;
  let content;
  if (pieces) {
    const entries = await findEntries(pack.root, pieces);
    content = new Blob(pieces.flatMap(({ at, sum, skip }) => [at ? pack.data.subarray(...at) : "", entries.get(sum)?.subarray(skip) ?? ""]));
    if (url.endsWith(".gz")) content = await gzip(content);
  } else {
    content = new Blob([await pack.bytes(url)]);
  }
  const name = url.replace(/.*\//, "").replace(/^raw$/, "message.mbox");
  // The type keeps mail from being taken for a page of this site, if the link is opened instead.
  return Object.assign(link(URL.createObjectURL(new Blob([content], { type: "application/octet-stream" })), name), { download: name });
}

/**
 * Saves what a link on a packed page leads to.
 * @param {Pack} pack
 * @param {string} url
 * @param {HTMLAnchorElement} clicked
 */
export async function saveFromLink(pack, url, clicked) {
  if (clicked.ariaBusy) return;
  clicked.ariaBusy = "true";
  document.querySelector(".failed")?.remove();
  try {
    const file = await download(pack, url);
    file.download = clicked.download || file.download;
    file.click();
  } catch {
    clicked.after(Object.assign(document.createElement("span"), { className: "note failed", role: "alert", textContent: t("It could not be fetched. Reload the page, and try again.") }));
  }
  clicked.ariaBusy = null;
}

/**
 * Saves the first of some files that a thread's pack has, for a reader who came by its address.
 * @param {string} root
 * @param {import("../locate.js").Place} place
 * @param {string[]} urls
 * @returns {Promise<boolean>} false if it has none of them
 */
export async function saveFirst(root, place, urls) {
  const pack = await Pack.of(root, place.packedIn ?? "", topOf(place.thread));
  const url = urls.find((url) => pack.entry(url));
  if (!url) return false;
  const file = await download(pack, url);
  const month = pack.entry(url)?.mail?.[0].month;
  say(t("Your file is ready"), ...phrase("Save {1} if your browser has not. This thread is packed, so only a browser can fetch its files; curl and b4 cannot.", file), " ",
    ...(month ? [...phrase("They can fetch {1}.", link(root + month, t("its month's mail"))), " "] : []), link(root + place.thread, t("Read the message")), ".");
  file.click();
  return true;
}
