// Starts the download of the game's client. The page loads this file by itself, so that the
// download, which is the longest step, need not wait for the rest of the page's code.

import { ask } from "./curtain.js";
import { fetchSite } from "./site.js";
import { WasmClient } from "./wasm-client.js";
import { useWordsOf } from "./words.js";

export const site = await loadSite();
useWordsOf(site);
/** The designer's Play has none, since the host runs its client. */
export const wasmClient = site.Development ? undefined : new WasmClient(site);

async function loadSite() {
  for (;;) {
    try {
      return await fetchSite();
    } catch (error) {
      const advice = location.protocol === "file:" ? "Put this folder on a web server: a browser runs no game from a file." : String(error);
      await ask("The game could not be loaded.", advice, ["Try again"]);
    }
  }
}
