// The page's own words, in the player's language. A game translates them in its sheet, under the keys "page.…" of
// scripts/std/text.csv. Here each is known by its English, so the two files must spell it alike.

/** @import { Input, Status } from "./types.js" */
/** @import { Site } from "./site.js" */
import { fill, find, make } from "./dom.js";
import { recall, remember } from "./memory.js";

const LANGUAGE_KEY = "gamehost language";

/** The player's languages, with commas between them and the best first. */
export let preference = new URLSearchParams(location.search).get("language") || recall(LANGUAGE_KEY) || navigator.languages.slice(0, 10).join(",");

/** @type {Record<string, string>} */
let words = {};
const fixedWords = findFixedWords();

/**
 * @param {string} english
 * @param {Record<string, string | number>} [values] for each {Name} in it
 */
export function say(english, values = {}) {
  const translated = Object.hasOwn(words, english) ? words[english] : english;
  return translated.replace(/\{(\w+)\}/g, (whole, name) => String(values[name] ?? whole));
}

/** Returns a function for each word that index.html has written out, which shows it anew. */
function findFixedWords() {
  const found = [];
  for (const element of document.body.querySelectorAll("*")) {
    for (const name of ["title", "aria-label"]) {
      const english = element.getAttribute(name);
      if (english) found.push(() => element.setAttribute(name, say(english)));
    }
    for (const node of element.childNodes) {
      const spaced = node.nodeType === Node.TEXT_NODE ? (node.nodeValue ?? "") : "";
      if (spaced.trim()) found.push(() => (node.nodeValue = spaced.replace(spaced.trim(), (english) => say(english))));
    }
  }
  return found;
}

/**
 * @param {string} language
 * @param {Record<string, string>} translated
 */
function use(language, translated) {
  document.documentElement.lang = language; // it decides which font shows Chinese, Japanese and Korean
  if (translated === words) return;
  words = translated;
  for (const show of fixedWords) show();
}

/**
 * Takes the words that the site has for the time before a game has loaded.
 * @param {Site} site
 */
export function useWordsOf({ Translations = [] }) {
  const baseOf = (/** @type {string} */ code) => code.split("-")[0];
  const matches = preference.toLowerCase().split(",").map((wanted) =>
    Translations.find(({ Language }) => Language.toLowerCase() === wanted) ?? Translations.find(({ Language }) => baseOf(Language) === baseOf(wanted)));
  const best = matches.find(Boolean) ?? Translations[0];
  if (best) use(best.Language, best.Words);
}

/** Keeps the page and the game in one language, and lets the player choose it. */
export class LanguageMenu {
  #menu = find("select", "language");
  /** What the game last said, so that a change made by its own SetLanguage is seen. */
  #heard = "";
  #toldController = 0;

  /** @param {(input: Input) => void} send */
  constructor(send) {
    this.send = send;
    this.#menu.onchange = () => {
      choose(this.#menu.value);
      send({ Language: preference });
      this.#menu.blur(); // or it would take the arrow keys from the game
    };
  }

  /** @param {Status | undefined} status */
  show(status) {
    const { Language = "", Languages, Preference = "", Words, Controller = 0 } = status ?? {};
    this.#menu.hidden = !Languages || Languages.length < 2;
    if (!Languages || !Words) return;
    // A client has the language from its join. A player who sits at the server has made none.
    if (!Preference && Controller !== this.#toldController) {
      this.#toldController = Controller;
      this.send({ Language: preference });
    }
    if (Preference && Preference !== this.#heard && Preference !== preference) choose(Preference);
    this.#heard = Preference;
    use(Language, Words);
    fill(this.#menu, [Languages, Language], () => Languages.map((code) => make("option", { value: code, selected: code === Language }, nameOf(code))));
  }
}

/** @param {string} language */
function choose(language) {
  preference = language;
  remember(LANGUAGE_KEY, language);
}

/**
 * Returns what a language calls itself.
 * @param {string} code
 */
function nameOf(code) {
  try {
    return new Intl.DisplayNames([code], { type: "language" }).of(code) ?? code;
  } catch {
    return code;
  }
}
