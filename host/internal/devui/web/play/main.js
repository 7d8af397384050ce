// What the designer's Play adds to the players' page. The page loads it only from the admin address.

/** @import { Bar } from "/client/bar.js" */
import { make } from "/client/dom.js";
import { DebugLayer } from "./debug-layer.js";
import { DevelopmentBar } from "./development-bar.js";
import { HostedClient } from "./hosted-client.js";

/** @param {Bar} bar */
export function start(bar) {
  document.head.append(make("link", { rel: "stylesheet", href: "/desk/web/play/play.css" }));
  bar.playersLink = "";
  const development = new DevelopmentBar(() => client.room);
  const layer = new DebugLayer(() => client.askFor(layer.overlays));
  const client = new HostedClient((news) => {
    if (news.Name) {
      bar.playersLink = news.PlayersLink ?? "";
      development.reset();
      layer.shapes = [];
      client.askFor(layer.overlays);
    }
    layer.shapes = news.Shapes ?? layer.shapes;
    news.Log?.forEach((entry) => development.add(entry));
  });
  /** @param {string} Message */
  const warn = (Message) => development.add({ ID: 0, Time: "", Level: "WARN", Source: "Page", Room: "", Category: "assets", Message, Details: "", Traceback: "" });
  return { client, warn, layer };
}
