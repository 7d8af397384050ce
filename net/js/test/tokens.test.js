import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { folder, newClient, play } from "./harness.js";

function sign(secondsToLive) {
  const claims = { sub: "user-7", aud: "game", exp: Math.round(Date.now() / 1000) + secondsToLive };
  const body = [{ alg: "HS256" }, claims].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  return `${body}.${createHmac("sha256", readFileSync(`${folder}/key`)).update(body).digest("base64url")}`;
}

it("plays with a good token, and not without one", async (t) => {
  await play(t, { credential: sign(3600) });
  await assert.rejects(newClient(t).join(), { code: "refused", message: /needs a token/ });
});

it("is the token's subject once an expired one is replaced", async (t) => {
  const client = newClient(t, { credential: sign(-3600), options: { Ask: "id" } });
  await assert.rejects(client.join(), { code: "refused", message: /has expired/ });
  client.credential = sign(3600);
  await assert.rejects(client.join(), { message: "id user-7" });
});
