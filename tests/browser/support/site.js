// Serves the built site from a sub-path on loopback, and starts Chromium.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

export const SITE = process.env.UNDERSTUDY_SITE ?? "dist";

const SUB_PATH = "/some/sub-path/";
const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".txt": "text/plain",
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
};

/** @returns {Promise<{url: string, close: () => void}>} */
export async function serve() {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const name = pathname.slice(SUB_PATH.length) || "index.html";
    const body =
      pathname.startsWith(SUB_PATH) && (await readFile(join(SITE, name)).catch(() => {}));
    if (body) response.writeHead(200, { "content-type": TYPES[extname(name)] }).end(body);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}${SUB_PATH}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** @returns {Promise<import("playwright-core").Browser>} */
export function launch() {
  const search = "command -v chromium || command -v chromium-browser || command -v google-chrome";
  const executablePath = execFileSync("sh", ["-c", search], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}
