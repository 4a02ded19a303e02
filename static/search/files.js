// Fetches the index's files and takes them apart into sections.

import { gunzip } from "../gzip.js";
import { t } from "../translate.js";
import { FetchError } from "./errors.js";

const TIMEOUT = 60_000;
const KEPT_FILES = 500;

/** The files under data/search/, of which those last fetched are kept. */
export class Files {
  /** @param {string} root the site's URL */
  constructor(root) {
    this.base = new URL("data/search/", root);
    /** @type {Map<string, Promise<Uint8Array[]>>} */
    this.kept = new Map();
  }

  /**
   * @param {string} folder
   * @param {string} name a letter and a number
   * @returns {Promise<Uint8Array[]>} the file's sections
   */
  get(folder, name) {
    const url = new URL(`${folder}/${name}.gz`, this.base).href;
    let file = this.kept.get(url);
    if (!file) {
      // The second try goes past the HTTP cache, which may hold the fault.
      file = download(url, name[0], "force-cache").catch(() => download(url, name[0], "reload"));
      file.catch(() => this.kept.delete(url));
      this.kept.set(url, file);
      if (this.kept.size > KEPT_FILES) this.kept.delete(this.kept.keys().next().value ?? "");
    }
    return file;
  }
}

/**
 * @param {string} url
 * @param {string} letter
 * @param {RequestCache} cache
 */
async function download(url, letter, cache) {
  let response, bytes;
  try {
    response = await fetch(url, { cache, signal: AbortSignal.timeout(TIMEOUT) });
    bytes = new Uint8Array(await response.arrayBuffer());
  } catch {
    throw new FetchError(t("Part of the index could not be fetched. Check your connection."), false);
  }
  if (!response.ok) {
    // Some hosts say 403 for a missing file.
    throw new FetchError(t("Part of the index could not be fetched: the host answered {1}.", response.status), response.status < 500);
  }
  try {
    return sections(await gunzip(bytes), letter);
  } catch {
    // Some hosts answer for a missing file with the front page.
    throw new FetchError(t("Part of the index arrived damaged."), true);
  }
}

/**
 * @param {Uint8Array} bytes
 * @param {string} letter
 */
function sections(bytes, letter) {
  if (bytes[0] !== letter.charCodeAt(0)) throw new RangeError("another kind of file");
  const header = new Numbers(bytes, 1);
  const lengths = Array.from({ length: header.next() }, () => header.next());
  let end = header.offset;
  const found = lengths.map((length) => bytes.subarray(end, (end += length)));
  if (end !== bytes.length) throw new RangeError("wrong length");
  return found;
}

/** Reads numbers of seven bits a byte, lowest first. */
export class Numbers {
  /** @param {Uint8Array} bytes */
  constructor(bytes, offset = 0) {
    this.bytes = bytes;
    this.offset = offset;
  }

  next() {
    for (let value = 0, shift = 0; this.offset < this.bytes.length; shift += 7) {
      const byte = this.bytes[this.offset++];
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
    throw new RangeError("a number runs past its section");
  }

  /** @param {number} count */
  skip(count) {
    while (count-- > 0) this.next();
  }
}
