import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { createProject } from "../support/review-project.mjs";

test("the review server answers only its own page, with the token of this run", async (t) => {
  const project = createProject(t, { "a.txt": "old\n" });
  await project.turn("a private prompt", { "a.txt": "new\n" });
  const [url, other] = [new URL((await project.review()).url), new URL((await project.review()).url)];
  const bearer = ({ hash }) => `Bearer ${hash.slice("#token=".length)}`;
  assert.equal(url.hostname, "127.0.0.1");

  async function send(path, headers, body = JSON.stringify({ scope: { kind: "turn", turn: 1 } })) {
    const options = {
      method: path === "/" ? "GET" : "POST",
      headers: { authorization: bearer(url), ...headers },
      agent: false,
    };
    const [response] = await once(
      request(new URL(path, url), options).end(path === "/" ? "" : body),
      "response",
    );
    return [response.statusCode, await text(response)];
  }
  const status = async (...args) => (await send(...args))[0];

  assert.equal(await status("/api/undo", { authorization: "" }), 401);
  assert.equal(await status("/api/undo", { authorization: bearer(other) }), 401);
  for (const path of ["/first-screen", "/open"]) assert.equal(await status(path, { authorization: "" }), 401);
  assert.equal(await status("/ticket", { authorization: "Bearer " }), 401);
  assert.equal(await status("/api/undo", { host: `rebound.example:${url.port}` }), 403);
  assert.equal(await status("/api/undo", { origin: other.origin }), 403);
  assert.equal(await status("/api/undo", { origin: "null" }), 403);
  assert.equal(await status("/api/undo", { "content-length": 2 ** 21 }), 413);
  assert.equal(await status("/api/undo", {}, "{"), 400);
  assert.deepEqual(await send("/api/constructor"), [400, "Unknown method: constructor"]);
  assert.doesNotMatch((await send("/", { authorization: "" }))[1], /a private prompt/);
  assert.equal(project.read("a.txt"), "new\n");

  assert.equal(await status("/api/undo", { origin: url.origin }), 200);
  assert.equal(project.read("a.txt"), "old\n");
});
