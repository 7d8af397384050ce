// The designer's buttons in the bar, and the drawer with errors and output. The drawer is below the game, and covers none of it.

/** @import { Entry } from "../types.js" */
import { find, make, setText } from "/client/dom.js";
import { link, linkTo } from "../link.js";
import { withPlaces } from "../places.js";

const MOST_PROBLEMS = 20;
const MOST_LINES = 300;
const REPORT_MILLISECONDS = 4000;

export class DevelopmentBar {
  /** What stands until it is mended, oldest first. @type {Entry[]} */
  #problems = [];
  #notices = make("div", { id: "notices", role: "status" });
  #output = make("div", { id: "output", role: "log", hidden: true });
  #drawer = make("footer", { id: "drawer", hidden: true });
  #report = make("span", { id: "report", role: "status" });
  #badge = make("button", { id: "problems", hidden: true });
  #reportTimer = 0;

  /** @param {() => string} room gives the code of the tab's room */
  constructor(room) {
    const output = make("button", { id: "show-output", onclick: () => this.#toggleOutput() }, "Output");
    const restart = make("button", { id: "restart", title: "Start the match again, with everyone connected", onclick: () => this.#restart(room()) }, "Restart");
    /** @type {(id: string, text: string, path: string) => HTMLAnchorElement} */
    const page = (id, text, path) => {
      const anchor = make("a", { id, className: "button", target: "_blank", href: linkTo(path) }, text);
      anchor.onpointerdown = anchor.onfocus = anchor.onclick = () => void (anchor.href = linkTo(path, room())); // the token is new after a restart
      return anchor;
    };
    const bar = find("header", "bar");
    bar.classList.add("development");
    find("span", "tools").prepend(this.#badge, output, restart, page("another", "Add a player", "/"), page("dashboard", "Dashboard", "/dashboard"));
    this.#badge.onclick = () => (this.#drawer.hidden = !this.#drawer.hidden);
    const close = make("button", { id: "close-drawer", ariaLabel: "Close", onclick: () => (this.#drawer.hidden = true) }, "×");
    close.onmousedown = (event) => event.preventDefault();
    this.#drawer.append(close, this.#notices, this.#output);
    document.body.append(this.#drawer);
    bar.append(this.#report);
  }

  /** Forgets the problems, for a host that is about to send those which still stand. */
  reset() {
    this.#showProblems([]);
  }

  /** @param {Entry} entry */
  add(entry) {
    this.#addLine(entry);
    const isError = entry.Level === "ERROR";
    const isReport = entry.Category === "reload" && entry.Source === "";
    if (isReport && entry.Level === "INFO") {
      // A report of more than one line has warnings, or code that is still old.
      this.#showProblems([...this.#problems.filter(({ Category }) => Category === "settings"), ...(/\n +(?!also ran again)\S/.test(entry.Message) ? [entry] : [])]);
      this.#flash(`Reloaded: ${entry.Message.split("\n")[0]}`);
    } else if (isReport || entry.Category === "settings") {
      const others = this.#problems.filter(({ Category }) => Category !== entry.Category);
      this.#showProblems(entry.Level === "INFO" ? others : [...others, entry]);
    } else if (isError && entry.Place && this.#problems.some(({ Place }) => Place === entry.Place)) {
      // Log.Error logs every time, and must not open the drawer in every frame.
    } else if (isError || entry.Category === "assets") {
      this.#showProblems([...this.#problems, entry].slice(-MOST_PROBLEMS));
    }
  }

  /** @param {Entry[]} problems */
  #showProblems(problems) {
    const hasNew = problems.some((entry) => !this.#problems.includes(entry));
    this.#problems = problems;
    this.#notices.replaceChildren(...problems.toReversed().map(noticeOf));
    const errors = problems.filter(({ Level }) => Level === "ERROR");
    const count = (/** @type {number} */ n, /** @type {string} */ noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
    const runsOldCode = errors.some(({ Category }) => Category === "reload");
    setText(this.#badge, runsOldCode ? "Old code runs" : errors.length > 0 ? count(errors.length, "error") : count(problems.length, "warning"));
    this.#badge.classList.toggle("error", errors.length > 0);
    this.#badge.hidden = problems.length === 0;
    if (hasNew) this.#drawer.hidden = false;
    if (problems.length === 0 && this.#output.hidden) this.#drawer.hidden = true;
  }

  /** @param {string} text */
  #flash(text) {
    setText(this.#report, text);
    clearTimeout(this.#reportTimer);
    this.#reportTimer = setTimeout(() => setText(this.#report, ""), REPORT_MILLISECONDS);
  }

  /** @param {Entry} entry */
  #addLine({ Level, Source, Message, Details, Place, GameTime = 0 }) {
    const output = this.#output;
    const follows = output.scrollHeight - output.scrollTop - output.clientHeight < 20;
    const more = Place ? make("span", { className: "dim" }, ...withPlaces(` ${Details} ${GameTime.toFixed(2)} s ${Place}`)) : "";
    output.append(make("div", { className: Level }, make("span", { className: "dim" }, `${Source || "Server"}: `), ...withPlaces(Message), more));
    if (output.children.length > MOST_LINES) output.firstElementChild?.remove();
    if (follows) output.scrollTop = output.scrollHeight;
  }

  #toggleOutput() {
    this.#output.hidden = !this.#output.hidden && !this.#drawer.hidden;
    this.#drawer.hidden = this.#output.hidden && this.#problems.length === 0;
    this.#output.scrollTop = this.#output.scrollHeight;
  }

  /** @param {string} Room */
  async #restart(Room) {
    const headers = { Authorization: `Bearer ${link.get("token")}` };
    const response = await fetch("/desk/restart", { method: "POST", headers, body: JSON.stringify({ Room }) }).catch(() => undefined);
    this.#flash(response?.ok ? "The match starts again" : ((await response?.text()) ?? "gamehost does not answer"));
  }
}

/** @param {Entry} entry */
function noticeOf({ Level, Source, Category, Message }) {
  const heading = ["reload", "settings", "assets"].includes(Category) ? "" : `${Source || "Server"}: `;
  return make("div", { className: Level === "ERROR" ? "notice error" : "notice" }, ...withPlaces(heading + Message));
}
