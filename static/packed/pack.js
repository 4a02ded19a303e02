// Takes files out of the packs under data/packs/, which package pack describes.
import { fetchGzip } from "../gzip.js";
import { decode, describeSite, locateHash, topOf } from "../locate.js";
import { sha256 } from "../sha256.js";

/**
 * One message of an mbox: the bytes at a range of the pack, then all but the
 * first skip bytes of an entry in a month's mail.
 * @typedef {{month: string, size: number, sum: string, skip?: number, at?: [number, number]}} Piece
 */

/** @typedef {{at?: [number, number], in?: string, mail?: Piece[]}} Entry */

const KEPT_PACKS = 12;

/** @type {Map<string, Promise<Pack>>} */
const kept = new Map();

export class Pack {
  /**
   * @param {string} root the site's address, ending in a slash
   * @param {Uint8Array<ArrayBuffer>} bytes
   */
  constructor(root, bytes) {
    const end = bytes.indexOf(10) + 1;
    this.root = root;
    /** @type {Map<string, Entry>} */
    this.index = new Map(Object.entries(JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)))));
    this.data = bytes.subarray(end);
  }

  /**
   * @param {string} root
   * @param {string} name
   */
  static named(root, name) {
    let pack = kept.get(name);
    if (!pack) {
      kept.set(name, (pack = fetchGzip(`${root}data/packs/${name}.gz`).then((bytes) => new Pack(root, bytes))));
      pack.catch(() => kept.delete(name));
      if (kept.size > KEPT_PACKS) kept.delete(kept.keys().next().value ?? "");
    }
    return pack;
  }

  /**
   * The pack that holds a thread, if its last mail is of that month.
   * @param {string} root
   * @param {string} month
   * @param {string} top the permalink of the thread's top
   */
  static async of(root, month, top) {
    const count = (await describeSite(root)).packs?.[month] ?? 1;
    return Pack.named(root, `${month}-${parseInt(sha256(top).slice(0, 8), 16) % count}`);
  }

  /** @param {string} url from the site's root */
  entry(url) {
    return this.index.get(decode(url.replace(/[?#].*/, "")).replace(/\/$/, "/index.html"));
  }

  /**
   * A page or an attachment.
   * @param {string} url
   * @returns {Promise<Uint8Array<ArrayBuffer>>}
   */
  async bytes(url) {
    const entry = this.entry(url);
    if (entry?.in) return (await Pack.named(this.root, entry.in)).bytes(url);
    if (!entry?.at) throw new Error(`the pack lacks ${url}`);
    return this.data.subarray(...entry.at);
  }

  /** @param {string} url */
  async text(url) {
    return new TextDecoder().decode(await this.bytes(url));
  }
}

/**
 * The HTML of the packed page that shows a message.
 * @param {string} root
 * @param {string} hash the start of its ID's SHA-256
 */
export async function packedPage(root, hash) {
  const place = await locateHash(root, hash);
  if (!place?.packedIn) throw new Error(`no pack has the message ${hash}`);
  return (await Pack.of(root, place.packedIn, topOf(place.thread))).text(place.thread);
}
