// Everything reaches the page through these, as text nodes: nothing from a game is ever read as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} id
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function find(tag, id) {
  const element = document.querySelector(`${tag}#${id}`);
  if (!element) throw new Error(`the page has no ${tag}#${id}`);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Rebuilds an element only when its data has changed, so that a selection or an open menu survives.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => (Node | string)[]} build
 */
export function fill(element, data, build) {
  const key = JSON.stringify(data);
  if (shown.get(element) === key) return;
  shown.set(element, key);
  element.replaceChildren(...build());
}

/**
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Gives parent these children. One that is already in place is not touched, and so keeps the focus.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else move(child, parent, next);
  }
}

/**
 * Unlike insertBefore, moveBefore keeps the focus and the scrolling. Not every browser has it.
 * @param {Element} child
 * @param {Element & {moveBefore?: (child: Node, next: Node | null) => void}} parent
 * @param {Element | null} next
 */
function move(child, parent, next) {
  if (parent.moveBefore && parent.isConnected && child.isConnected) parent.moveBefore(child, next);
  else parent.insertBefore(child, next);
}
