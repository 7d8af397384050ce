// Completes the game in the current folder: copies the arena sample into it, and bundles the renderer with three.

import { cp } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

for (const folder of ["assets", "experiences/maps", "scripts/arena"]) {
  await cp(new URL(`../../${folder}`, import.meta.url), folder, { recursive: true, filter: (path) => !/(\.go|_spec\.lua)$/.test(path) });
}
await build({
  entryPoints: [fileURLToPath(new URL("src/renderer.js", import.meta.url))],
  outfile: "assets/renderer.js",
  bundle: true,
  format: "esm",
  minify: true,
});
