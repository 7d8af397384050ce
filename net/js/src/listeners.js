/** Callbacks by name. One that throws is logged, and stops neither the others nor the client. */
export class Listeners {
  /** @type {Map<string, Set<{ callback: Function }>>} */
  #byName = new Map();

  /**
   * @param {string} name
   * @param {Function} callback
   */
  add(name, callback) {
    if (typeof callback !== "function") throw new TypeError(`the callback for "${name}" must be a function`);
    const entries = this.#byName.get(name) ?? new Set();
    const entry = { callback };
    this.#byName.set(name, entries.add(entry));
    return () => void entries.delete(entry);
  }

  /** @param {string} name */
  has(name) {
    return Boolean(this.#byName.get(name)?.size);
  }

  /**
   * @param {string} name
   * @param {unknown[]} values
   */
  emit(name, ...values) {
    const entries = this.#byName.get(name);
    for (const entry of [...(entries ?? [])]) {
      try {
        if (entries?.has(entry)) entry.callback(...values);
      } catch (error) {
        console.error(`gamehost: a callback for "${name}" failed:`, error);
      }
    }
  }
}
