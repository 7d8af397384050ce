// Turns the texts that a game's Text() makes into words, as docs/protocol-game.md describes.
/** @import * as api from "../index.js" */

const [START, SEPARATOR, END] = ["\x02", "\x1f", "\x03"];
const MAX_DEPTH = 8;
/** How much longer than a string its translation may be. */
const MAX_GROWTH = 64 << 10;

const ASK = "ServerAskForTranslations";

/** @typedef {{ text?: string, argument?: string, kind?: string, cases?: Record<string, Part[]> }} Part */
/** @typedef {{ language: string, languages: string[], texts: Record<string, { language: string, pattern: Part[] }> }} Catalog */

/** @param {unknown} language */
export function checkLanguage(language) {
  if (typeof language !== "string" || !/^[\w, -]{1,256}$/.test(language)) {
    throw new TypeError(`the language must be a code such as "ko", or several with commas between them, unlike "${language}"`);
  }
}

export class Translations {
  /** @type {Catalog} */
  catalog = { language: "", languages: [], texts: {} };
  /** The player's languages, or "" for a client that wants no translations. */
  preference = "";
  /** True from a question until its first answer. */
  isWaiting = false;
  /** @type {api.Actor | null} */
  #asked = null;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  /**
   * Asks each new controller for the words. The server sends them again whenever they change.
   * @param {api.Actor | null} controller
   */
  follow(controller) {
    if (!controller || controller === this.#asked || !this.preference) return;
    this.#asked = controller;
    this.isWaiting = false;
    try {
      controller.onCall("ClientTranslations", (json) => this.#take(String(json)));
    } catch {
      return; // an older server has no such RPC, and makes no texts
    }
    this.isWaiting = controller.call(ASK, this.preference);
  }

  /**
   * @param {string} preference
   * @param {api.Actor | null} controller
   */
  choose(preference, controller) {
    this.preference = preference;
    if (controller && controller === this.#asked && (this.isWaiting || this.catalog.language)) controller.call(ASK, preference);
    else this.follow(controller);
  }

  /** @param {string} json */
  #take(json) {
    this.isWaiting = false;
    this.catalog = JSON.parse(json);
    this.#onChange();
  }

  /**
   * @param {string} source
   * @returns {string}
   */
  translate(source, depth = 0) {
    let [result, from] = ["", 0];
    while (result.length <= source.length + MAX_GROWTH) {
      const start = source.indexOf(START, from);
      const text = start >= 0 && depth < MAX_DEPTH ? splitText(source, start + 1) : undefined;
      if (!text) return result + source.slice(from);
      const [key, ...fields] = text.fields;
      /** @type {Map<string, string>} */
      const values = new Map();
      for (const field of fields) {
        const at = field.search(/[=#]/);
        if (at >= 0 && !values.has(field.slice(0, at))) values.set(field.slice(0, at), this.translate(field.slice(at + 1), depth + 1));
      }
      const entry = own(this.catalog.texts, key);
      result += source.slice(from, start) + (entry ? format(entry.pattern, entry.language, values) : key);
      from = text.end;
    }
    return result;
  }
}

/**
 * @template T
 * @param {Record<string, T>} record
 * @param {string} key
 */
const own = (record, key) => (Object.hasOwn(record, key) ? record[key] : undefined);

/**
 * Returns the key and the arguments of the text that starts at an index, and the index after its end.
 * @param {string} source
 * @param {number} from
 */
function splitText(source, from) {
  const fields = [];
  for (let [i, depth] = [from, 0]; i < source.length; i++) {
    const sign = source[i];
    if (sign === START) depth++;
    else if (sign === END && depth > 0) depth--;
    else if (sign === END) return { fields: [...fields, source.slice(from, i)], end: i + 1 };
    else if (sign === SEPARATOR && depth === 0) {
      fields.push(source.slice(from, i));
      from = i + 1;
    }
  }
  return undefined;
}

/**
 * @param {Part[]} pattern
 * @param {string} language
 * @param {Map<string, string>} values
 * @returns {string}
 */
function format(pattern, language, values) {
  let words = "";
  for (const { text = "", argument, kind, cases } of pattern) {
    if (words.length > MAX_GROWTH) break;
    const value = argument ? (values.get(argument) ?? `{${argument}}`) : text;
    const names = kind === "plural" ? [`=${value}`, pluralForm(language, value)] : [value];
    words += cases ? format(names.map((name) => own(cases, name)).find(Boolean) ?? cases.other, language, values) : value;
  }
  return words;
}

/**
 * @param {string} language
 * @param {string} number as it is written, since "1.0" may differ from "1"
 */
function pluralForm(language, number) {
  const digits = /^-?\d+(?:\.(\d{0,20}))?$/.exec(number);
  return digits ? new Intl.PluralRules(language, { minimumFractionDigits: digits[1]?.length ?? 0 }).select(Number(number)) : "other";
}
