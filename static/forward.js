// For sites that override 404.js with a copy that asks this file where to go.
import { arrive } from "./arrive.js";

/**
 * @param {string} root
 * @param {string} path
 * @param {string} fragment
 * @returns {Promise<object>} settles only if the address names nothing, which the caller then says
 */
export async function forward(root, path, fragment) {
  return (await arrive(root, path, fragment)) ? new Promise(() => {}) : {};
}
