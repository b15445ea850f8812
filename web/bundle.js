// Trunk's last step: bundles the editor, the styles and the service worker, and seals the site.

import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";

const site = process.env.TRUNK_STAGING_DIR;
const shared = { bundle: true, minify: true, logLevel: "warning" };

const { metafile } = await build({
  ...shared,
  metafile: true,
  entryPoints: { editor: "web/editor/editor.ts", page: "web/styles/index.css" },
  outdir: site,
  format: "esm",
  loader: { ".svg": "dataurl", ".woff2": "file" },
  assetNames: "[name]",
});

await writeFile(join(site, "licences.txt"), await licences(Object.keys(metafile.inputs)));

const files = (await readdir(site)).filter((name) => name !== "index.html").sort();
const version = await fingerprint(["index.html", ...files]);
const page = await moveInto(version, files);
await writeFile(join(site, "index.html"), withPolicy(page));

await build({
  ...shared,
  entryPoints: ["web/offline/service-worker.ts"],
  outdir: site,
  define: {
    VERSION: JSON.stringify(version),
    FILES: JSON.stringify(files.map((name) => `${version}/${name}`)),
  },
});

/**
 * @param {string[]} inputs The paths of everything that was bundled.
 * @returns {Promise<string>} The licence of each package among them.
 */
async function licences(inputs) {
  const packages = inputs.map((path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
  const texts = [...new Set(packages.filter(Boolean))].map(
    async (folder) => `${folder}\n\n${await readFile(join(folder, "LICENSE"), "utf8")}`,
  );
  return (await Promise.all(texts)).join("\n\n");
}

/**
 * @param {string[]} names
 * @returns {Promise<string>}
 */
async function fingerprint(names) {
  const hash = createHash("sha256");
  for (const name of names) hash.update(await readFile(join(site, name)));
  return hash.digest("hex").slice(0, 12);
}

/**
 * With each version in a folder of its own, no cache can mix the files of two.
 * @param {string} folder
 * @param {string[]} names
 * @returns {Promise<string>} index.html, pointing into the folder.
 */
async function moveInto(folder, names) {
  await mkdir(join(site, folder));
  let html = await readFile(join(site, "index.html"), "utf8");
  for (const name of names) {
    await rename(join(site, name), join(site, folder, name));
    html = html.replaceAll(`./${name}`, `./${folder}/${name}`);
  }
  return html;
}

/**
 * Allows the site's own files and Trunk's inline start-up script, and nothing else.
 * @param {string} html
 * @returns {string}
 */
function withPolicy(html) {
  const hashes = [...html.matchAll(/<script[^>]*>(.*?)<\/script>/gs)].map(
    ([, script]) => `'sha256-${createHash("sha256").update(script).digest("base64")}'`,
  );
  const policy = [
    "default-src 'self'",
    `script-src 'self' 'wasm-unsafe-eval' ${hashes.join(" ")}`,
    // CodeMirror writes its own style sheet.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  const tag = `<meta http-equiv="Content-Security-Policy" content="${policy}">`;
  return html.replace(/<!--.*?-->/g, "").replace(/<meta charset[^>]*>/, `$&${tag}`);
}
