// The list of recordings, and the bar that steers the one being watched.

/** @import { Recording, Replay } from "../types.js" */
import { fill, find, make, setText } from "/client/dom.js";
import { address, order } from "./api.js";
import { showBadge } from "./notices.js";
import { bytes } from "./table.js";

const position = find("input", "position");
const errors = find("select", "replay-errors");
/** While it is held, the slider shows where it would seek to. */
let isDragged = false;
let frameSeconds = 0;

position.oninput = () => {
  isDragged = true;
  setText(find("span", "replay-time"), clockOf(position.valueAsNumber));
};
position.onchange = async () => {
  await order("replay", { Seek: position.valueAsNumber });
  isDragged = false;
};
errors.onchange = () => {
  order("replay", { Seek: Number(errors.value), Paused: true });
  errors.selectedIndex = 0;
};

/** @param {number} frame */
function clockOf(frame) {
  const tenths = Math.round(frame * frameSeconds * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** @param {Replay | null} replay */
export function showReplay(replay) {
  find("div", "replay").hidden = !replay;
  showBadge(find("div", "replay-problem"), replay?.Problem ?? "");
  if (!replay) return;
  const { Frame, Goal, Length, Errors } = replay;
  frameSeconds = replay.FrameSeconds;
  setText(find("span", "replay-name"), address.Replay);
  position.max = String(Length);
  if (!isDragged) {
    position.valueAsNumber = Goal;
    setText(find("span", "replay-time"), `${Goal > Frame ? "Seeking… " : ""}${clockOf(Frame)} of ${clockOf(Length)}`);
  }
  errors.disabled = Errors.length === 0;
  fill(errors, Errors, () => [
    make("option", { hidden: true }, Errors.length > 0 ? `Jump to an error (${Errors.length})` : "No errors"),
    ...Errors.map((error) => make("option", { value: String(error.Frame) }, `${clockOf(error.Frame)} ${error.Message}`)),
  ]);
  fill(find("datalist", "error-frames"), Errors, () => Errors.map((error) => make("option", { value: String(error.Frame) })));
}

/** @param {(name: string) => void} watch */
export async function listRecordings(watch) {
  const recordings = /** @type {Recording[] | undefined} */ (await order("recordings", {}));
  if (!recordings) return;
  const rows = recordings.map(({ Name, Size, Written }) =>
    make(
      "button",
      { className: "row", value: Name, onclick: () => watch(Name) },
      make("span", { className: "name" }, Name),
      make("span", { className: "dim" }, `last written ${new Date(Written).toLocaleString()} · ${bytes(Size)}`),
    ),
  );
  const advice = rows.length > 0 ? "Choose a match to watch it. One that still runs can be watched up to now." : "There are no recordings. Is record set to off?";
  find("div", "replays").replaceChildren(make("p", { className: "dim" }, advice), ...rows);
}
