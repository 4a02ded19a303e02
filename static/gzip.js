// Browsers read and write gzip, but only a file of one member.

/**
 * @param {Blob} data
 * @param {CompressionStream | DecompressionStream} transform
 */
const through = (data, transform) => new Response(data.stream().pipeThrough(transform));

/**
 * Unpacks a file, unless the host sent it with Content-Encoding and so had the browser do that.
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export async function gunzip(bytes) {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  return new Uint8Array(await through(new Blob([bytes]), new DecompressionStream("gzip")).arrayBuffer());
}

/** @param {Blob} data */
export const gzip = (data) => through(data, new CompressionStream("gzip")).blob();

/**
 * Fetches and unpacks a file that a later build may have changed.
 * @param {string} url
 */
export async function fetchGzip(url) {
  const response = await fetch(url, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${url} gave status ${response.status}`);
  return gunzip(new Uint8Array(await response.arrayBuffer()));
}
