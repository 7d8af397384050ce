/** @import { Experience } from "../types.js" */
import { fill, find, make, setText } from "/client/dom.js";
import { order } from "./api.js";
import { table } from "./table.js";

/** @param {Experience} experience */
export function showExperience({ Name, State, Map, Available, Features, Timeline }) {
  fill(find("div", "experiences"), [Name, Available], () =>
    (Available ?? []).map((name) => make("button", { value: name, ariaPressed: String(name === Name), onclick: () => order("experience", { Name: name }) }, name)),
  );
  fill(find("div", "features"), Features, () => (Features?.length ? Features.map((name) => make("span", {}, name)) : ["None"]));
  setText(find("h3", "load"), [Name, Map, State].filter(Boolean).join(" · "));
  const steps = Timeline ?? [];
  /** @param {number} seconds */
  const ms = (seconds) => `${Math.round(seconds * 1000)} ms`;
  fill(find("div", "timeline"), steps, () => {
    const rows = steps.map((step, i) => {
      const took = (steps[i + 1] ?? step).Time - step.Time;
      return { weight: took, cells: [step.State, ms(step.Time - steps[0].Time), steps[i + 1] ? ms(took) : ""] };
    });
    return [table(["Load state", "At", "Took"], rows)];
  });
}
