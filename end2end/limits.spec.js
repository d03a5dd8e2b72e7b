// What is past a limit is refused, by a console that may not take more than 512 MiB.

import { createCipheriv, createHmac, hash } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";

import { CONTEXT, LIST, button, expect, typeManifest, untilReady, visit } from "./support/fixtures.js";
import { SOCKET, status } from "./support/http.js";
import { ROLLCALL, start, untilServing } from "./support/processes.js";
import { adminToken, startNginx, test as base } from "./support/team.js";
import { startWebhook } from "./support/webhook.js";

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
      const sending = request(origin + path, { method: "POST", agent: false, headers: { ...headers, origin, "content-type": "application/json", ...(length && { "content-length": length }) } });
      sending.on("error", () => {}).on("response", async (answer) => resolve([answer.statusCode, `${Buffer.concat(await answer.toArray())}`, sending.destroy()]));
      sending.write(body);
    });
  const plan = (text) => JSON.stringify({ cluster: CONTEXT, change: { Manifest: { text, namespace: { Only: "default" }, edit: null } } });
  const answer = async (body) => (await post("/api/plan", Buffer.byteLength(body), body))[1];
  expect((await post("/api/plan", 2 ** 31, "{"))[0], "refused before it has been sent").toBe(413);
  expect((await post("/api/plan", undefined, " ".repeat(20 << 20)))[0], "a chunked body has no length to go by").toBe(413);
  expect(await answer(`{"change":${'{"Noted":{"change":'.repeat(10_000)}`)).toContain("recursion limit");
  const values = `{"change":[${'{"a":1},'.repeat(1_900_000)}`;
  for (const refusal of await Promise.all([values, values, values].map(answer))) expect(refusal).toContain("too-many-values");
  const doubling = Array.from({ length: 40 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`).join("\n");
  const texts = ["[".repeat(1_000_000), `a0: &a0 x\n${doubling}`, `a: [${"1,".repeat(1_000_000)}]`, "#".repeat(5 << 20), `a: [${"{a: 1},".repeat(160_000)}]`, JSON.stringify({ ["k".repeat(500_000)]: Array(50_000).fill(1) })];
  const codes = await Promise.all(texts.map(async (text) => JSON.parse(await answer(plan(text))).Err[0].what.code));
  expect(codes).toEqual(["too-deep", "alias-budget", "too-many-values", "too-large", "too-many-collections", "paths-too-long"]);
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

test("a refusal names a hundred causes, and counts the rest", async ({ capped: { origin, headers } }) => {
  const data = Object.fromEntries(Array.from({ length: 4000 }, (_, index) => [`a b${index}`, ""]));
  const text = JSON.stringify({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "invalid" }, data });
  const body = JSON.stringify({ cluster: CONTEXT, change: { Manifest: { text, namespace: { Only: "default" }, edit: null } } });
  const causes = (await (await fetch(`${origin}/api/plan`, { method: "POST", headers: { ...headers, "content-type": "application/json" }, body })).json()).Err;
  expect([causes.length, causes[99].place.line, causes[100].what]).toEqual([101, 1, { code: "more-causes", count: 3900 }]);
});

test("past sixteen plans in flight, the page says that the console is busy and keeps the text", async ({ page, launch, later, folder, namespace, kubectl, expectedErrors }) => {
  expectedErrors.push(/status of 429/);
  const [server, held] = [await launch([]), []];
  const webhook = later(await startWebhook({ kubectl, namespace, folder }, { apiGroups: [""], operations: ["CREATE"], resources: ["secrets"] }, 30, ({ name }) => name !== "slow" ? (webhook.isActive = true) : new Promise((allow) => held.push(allow))));
  await expect.poll(() => kubectl("create secret generic quick --dry-run=server").then(() => webhook.isActive)).toBe(true);
  await visit(page, server.link);
  await page.getByRole("link", { name: "Create from YAML" }).click();
  await typeManifest(page, "{apiVersion: v1, kind: ConfigMap, metadata: {name: typed}}");
  const data = { cluster: CONTEXT, change: { Manifest: { text: "{apiVersion: v1, kind: Secret, metadata: {name: slow}}", namespace: { Only: namespace }, edit: null } } };
  const plans = Array.from({ length: 16 }, () => page.request.post(`${server.origin}/api/plan`, { data, headers: { origin: server.origin } }));
  await expect.poll(() => held.length).toBe(16);
  await button(page, "Review plan").click();
  await expect(page.getByRole("alert")).toContainText("Rollcall is busy");
  held.forEach((allow) => allow(true));
  expect((await Promise.all(plans)).map((answer) => answer.status())).toEqual(Array(16).fill(200));
  await button(page, "Review plan").click();
  await expect(button(page, "Create ConfigMap")).toBeEnabled();
});

test("connections that are silent, drip or idle are closed, and a quiet socket is not", async ({ launch, sandbox }) => {
  const { origin } = await launch(["--auth=token"], { delays: "connection=1s" });
  const { hostname, port } = new URL(origin);
  const socket = new WebSocket(`${origin.replace("http", "ws")}/live`, { headers: { authorization: `Bearer ${adminToken(sandbox)}` } });
  await once(socket, "open");
  const untilClosed = async (opening, drip) => {
    const connection = connect(port, hostname).on("error", () => {});
    let answer = "";
    connection.on("data", (text) => (answer += text)).write(opening);
    const dripping = drip && setInterval(() => connection.write(drip), 200);
    await new Promise((resolve) => connection.on("close", resolve));
    clearInterval(dripping);
    return answer.slice(9, 12);
  };
  const post = `POST /sign-in HTTP/1.1\r\nHost: ${hostname}:${port}\r\nOrigin: ${origin}\r\nContent-Length: 10000\r\n\r\n`;
  const answers = [untilClosed(""), untilClosed("GET / HTTP/1.1\r\nA: ", "a"), untilClosed("GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"), untilClosed(post), untilClosed(post, "a")];
  expect(await Promise.all(answers)).toEqual(["", "", "200", "408", "408"]);
  socket.send(JSON.stringify({ Subscribe: { id: 1, cluster: CONTEXT, source: { View: "Cluster" } } }));
  await once(socket, "message");
  socket.close();
});

test("guessed tokens, though not one that is repeated, nor a right one, nor anybody else behind the same proxy", async ({ capped, sandbox, later, folder }) => {
  const { origin } = later(await startNginx(folder, [capped], "proxy_set_header X-Forwarded-For '$http_x_forwarded_for, $http_test_address'; location / { proxy_pass http://consoles; }"));
  const paste = (token, address = "192.0.2.1") => fetch(`${origin}/sign-in`, { method: "POST", headers: { origin, "test-address": address }, body: new URLSearchParams({ token, cluster: CONTEXT }), redirect: "manual" });
  const cookie = (await paste(adminToken(sandbox))).headers.get("set-cookie").split(";")[0];
  for (let repeat = 0; repeat < 25; repeat++) expect((await paste("expired")).status).toBe(401);
  const guess = (_, number) => status(origin + LIST, { authorization: `Bearer guess-${number}`, "test-address": "192.0.2.1", "x-forwarded-for": `198.51.100.${number}` });
  expect((await Promise.all(Array.from({ length: 50 }, guess))).toSorted()).toEqual([...Array(19).fill(401), ...Array(31).fill(429)]);
  const refused = await paste("one more");
  expect([refused.status, await refused.text()]).toEqual([429, expect.stringContaining("Try again in a minute")]);
  expect(await status(origin + LIST, { cookie, "test-address": "192.0.2.1" })).toBe(200);
  expect([(await paste("a typo", "192.0.2.2")).status, (await paste(adminToken(sandbox))).status]).toEqual([401, 303]);
});

test("a cookie from before values were compressed still signs in", async ({ launch, folder, sandbox }) => {
  // This is what the `cookie` crate's private jar writes.
  const secret = "0123456789abcdef0123456789abcdef";
  const info = "COOKIE;SIGNED:HMAC-SHA256;PRIVATE:AEAD-AES-256-GCM";
  const block = (before, number) => createHmac("sha256", secret).update(before).update(info).update(Buffer.of(number)).digest();
  const [name, nonce] = [`rollcall-pass-${hash("sha256", CONTEXT).slice(0, 12)}`, Buffer.alloc(12)];
  const cipher = createCipheriv("aes-256-gcm", block(block("", 1), 2), nonce).setAAD(Buffer.from(name));
  const signIn = { caller: { Bearer: { name: "a".repeat(2000), cluster: CONTEXT, token: adminToken(sandbox) } }, id: "1", expires: 2 ** 40 };
  const value = Buffer.concat([nonce, cipher.update(JSON.stringify(signIn)), cipher.final(), cipher.getAuthTag()]).toString("base64");
  writeFileSync(`${folder}/key`, secret);
  const { origin } = await launch(["--auth=token", `--session-key-file=${folder}/key`]);
  expect(await status(origin + LIST, { cookie: `${name}.0=${value}` })).toBe(200);
});
