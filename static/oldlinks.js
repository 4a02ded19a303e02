// Knows the addresses of Pipermail, HyperKitty and lore, and of a list's old names.
// Package oldlink says what is entered in the table under data/old/.
import { hyperKittyForm } from "./forms.js";
import { decode, describeSite, fetchJSON, locateHash, newName } from "./locate.js";
import { sha256 } from "./sha256.js";

/**
 * @param {string} root the site's address, ending in a slash
 * @param {string} hash at least 12 hex digits
 * @returns {Promise<string | undefined>}
 */
async function lookUp(root, hash) {
  const { oldShards } = await describeSite(root);
  return (await fetchJSON(`${root}data/old/${parseInt(hash.slice(0, 8), 16) % oldShards}.json`))[hash.slice(0, 12)];
}

/**
 * Finds a message by the SHA-1 of its ID, which lore spells in hex and HyperKitty in base32.
 * @param {string} root
 * @param {string} name
 */
export async function locateSHA1(root, name) {
  const fromBase32 = () => [...name.slice(0, 12)].reduce((n, digit) => n * 32n + BigInt("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(digit)), 0n);
  const hash = await lookUp(root, name.length === 40 ? name : fromBase32().toString(16).padStart(15, "0"));
  return hash ? locateHash(root, hash) : null;
}

/** For a path with no entry of its own, those that stand in for it, the best first. @type {[RegExp, ...string[]][]} */
const standIns = [
  // Pipermail: a part that is no attachment here, and any page of a volume.
  [/(\/attachments\/\d+\/[^/]+)\/[^/]+$/, "$1"],
  [/\/(\d{6,}|date|thread|subject|author)\.html$/, ""],
  // HyperKitty: an attachment, a month or a day, and an export.
  [/(\/message\/\w{32}\/attachment\/)\d+\//, "$1"],
  [/\/(\d{4})\/0?(\d\d?)(\/\d\d?)?$/, "/$1/$2", "/latest"],
  [/\/export\/[^/]*(\d{4})-0?(\d\d?)\.mbox\.gz$/, "/$1/$2"],
  [/\/export\/[^/]+$/, "/latest"],
];

/**
 * @param {string} root
 * @param {string} path under it, decoded
 * @returns {Promise<string | undefined>} the URL that it leads to: from the root, or absolute
 */
export async function oldTarget(root, path) {
  if (!(await describeSite(root)).oldPaths) return undefined;
  const key = path.replace(/\/(index\.html)?$/, "");
  const others = standIns.flatMap(([pattern, ...spellings]) => (pattern.test(key) ? spellings.map((spelling) => key.replace(pattern, spelling)) : []));
  for (const each of [key, ...others]) {
    const url = await lookUp(root, sha256(each));
    if (url !== undefined) return url;
  }
  return undefined;
}

/**
 * The hash in the path of a message or thread on HyperKitty, whatever the list.
 * @param {string} path
 */
export const hyperKittyName = (path) => hyperKittyForm.exec(path)?.[1];

/**
 * Where a page of a list is now: one that lore has, or any under an old name.
 * @param {string} root
 * @param {string} path under it, percent-encoded
 */
export async function listPage(root, path) {
  const [name, ...more] = path.split("/");
  const rest = more.join("/");
  const renamed = await newName(root, decode(name));
  const text = /^_\/text\/(help|mirror)\/?$/.exec(rest)?.[1];
  if (text) return `${text}/`;
  if (rest === "new.html") return `${renamed ?? name}/`;
  return renamed && `${renamed}/${rest}`;
}
