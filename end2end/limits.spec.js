// What is past a limit is refused, by a console that may not take more than 512 MiB.

import { once } from "node:events";
import { request } from "node:http";

import { CONTEXT, LIST, expect, untilReady } from "./support/fixtures.js";
import { SOCKET, status } from "./support/http.js";
import { ROLLCALL, start, untilServing } from "./support/processes.js";
import { adminToken, test as base } from "./support/team.js";

const test = base.extend({
  capped: async ({ sandbox, later }, use) => {
    // Each thread's stack counts towards the cap, so their number must not follow the machine's cores.
    const program = start("prlimit", [`--data=${512 << 20}`, ROLLCALL, "serve", "--kubeconfig", sandbox.kubeconfig, "--listen=127.0.0.1:0", "--auth=token"], { TOKIO_WORKER_THREADS: "2" });
    const server = later(await untilServing(program));
    await untilReady(server);
    await use({ origin: server.origin, headers: { authorization: `Bearer ${adminToken(sandbox)}` } });
    expect(await status(`${server.origin}/healthz`), "it is still there").toBe(200);
  },
});

test("bodies that are too large or too deep", async ({ capped: { origin, headers } }) => {
  const post = (path, length, body) =>
    new Promise((resolve) => {
      const sending = request(origin + path, { method: "POST", agent: false, headers: { ...headers, origin, "content-type": "application/json", "content-length": length } });
      sending.on("error", () => {}).on("response", async (answer) => resolve([answer.statusCode, `${Buffer.concat(await answer.toArray())}`, sending.destroy()]));
      sending.write(body);
    });
  const plan = (text) => JSON.stringify({ cluster: CONTEXT, change: { Manifest: { text, namespace: { Only: "default" }, edit: null } } });
  const answer = async (body) => (await post("/api/plan", Buffer.byteLength(body), body))[1];
  expect((await post("/api/plan", 2 ** 31, "{"))[0], "refused before it has been sent").toBe(413);
  expect(await answer(`{"change":${'{"Noted":{"change":'.repeat(100_000)}`)).toContain("recursion limit");
  const doubling = Array.from({ length: 40 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`).join("\n");
  const texts = ["[".repeat(1_000_000), `a0: &a0 x\n${doubling}`, `a: [${"1,".repeat(1_000_000)}]`, "#".repeat(5 << 20)];
  const codes = await Promise.all(texts.map(async (text) => JSON.parse(await answer(plan(text))).Err[0].what.code));
  expect(codes).toEqual(["too-deep", "alias-budget", "too-many-values", "too-large"]);
  expect(await answer(plan("#".repeat(4 << 20))), "one that is just within is read").toContain("no-objects");
});

test("too many sockets, subscriptions or bytes on one", async ({ capped: { origin, headers } }) => {
  const open = async () => {
    const socket = new WebSocket(`${origin.replace("http", "ws")}/live`, { headers });
    await once(socket, "open");
    return socket;
  };
  const [greedy, wordy] = [await open(), await open()];
  const closed = Promise.all([once(greedy, "close"), once(wordy, "close")]);
  for (let id = 0; id <= 32; id++) greedy.send(JSON.stringify({ Subscribe: { id, cluster: CONTEXT, source: { View: "Cluster" } } }));
  wordy.send(JSON.stringify({ Subscribe: { id: 0, cluster: CONTEXT, source: { View: { Node: "x".repeat(300_000) } } } }));
  await closed;

  const sockets = [];
  while (sockets.length < 1000) sockets.push(await open());
  const another = () => status(`${origin}/live`, { ...headers, ...SOCKET });
  expect([await another(), await status(origin + LIST, headers)]).toEqual([503, 200]);
  sockets.forEach((socket) => socket.close());
  await expect.poll(another).toBe(101);
});

test("guessed tokens, though not one that is repeated, nor somebody who is signed in", async ({ capped: { origin }, sandbox }) => {
  const paste = (token) => fetch(`${origin}/sign-in`, { method: "POST", headers: { origin }, body: new URLSearchParams({ token, cluster: CONTEXT }), redirect: "manual" });
  const cookie = (await paste(adminToken(sandbox))).headers.get("set-cookie").split(";")[0];
  for (let repeat = 0; repeat < 25; repeat++) expect((await paste("expired")).status).toBe(401);
  const together = await Promise.all(Array.from({ length: 50 }, (_, guess) => status(origin + LIST, { authorization: `Bearer guess-${guess}` })));
  expect(together.toSorted()).toEqual([...Array(19).fill(401), ...Array(31).fill(429)]);
  const refused = await paste("one more");
  expect([refused.status, await refused.text()]).toEqual([429, expect.stringContaining("Try again in a minute")]);
  expect(await status(origin + LIST, { cookie })).toBe(200);
});
