// A plain static host: it serves a folder under a sub-path, on loopback, and sets no header but the type.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const SUB_PATH = "/some/where/";
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * Serves `folder`. Setting `folder` on the result deploys another.
 * @param {string} folder
 * @returns {Promise<{url: string, folder: string, close: () => void}>}
 */
export async function serve(folder) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const name = pathname.slice(SUB_PATH.length) || "index.html";
    const body = pathname.startsWith(SUB_PATH) && (await readFile(join(site.folder, name)).catch(() => null));
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" });
    response.end(body || "Not found");
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const site = {
    url: `http://127.0.0.1:${server.address().port}${SUB_PATH}`,
    folder,
    close: () => server.close().closeAllConnections(),
  };
  return site;
}
