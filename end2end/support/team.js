// Consoles for several users, and what stands in front of them.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { test as base, button, expect, rollOut, untilReady } from "./fixtures.js";
import { freeHost, start, startConsole } from "./processes.js";

export const test = base.extend({
  folder: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), "rollcall-team-"));
    await use(folder);
    rmSync(folder, { recursive: true });
  },
  /** Takes something with a `stop`, and calls that when the test is over. */
  later: async ({ page }, use) => {
    const running = [];
    await use((server) => (running.push(server), server));
    await Promise.all(page.context().pages().map((open) => open.goto("about:blank")));
    await Promise.all(running.map((server) => server.stop()));
  },
  /** Starts a console that logs in JSON, and waits until it is ready. */
  launch: ({ sandbox, later }, use) =>
    use(async (flags, { kubeconfig = sandbox.kubeconfig, ...options } = {}) => {
      const server = later(await startConsole(kubeconfig, { flags: ["--log-format=json", ...flags], ...options }));
      await untilReady(server);
      return server;
    }),
});

/** For a test whose own consoles must be the only ones. The usual console would run guards, and hide their faults. */
export const testAlone = test.extend({ server: [({}, use) => use({ origin: "http://127.0.0.1" }), { scope: "worker" }] });

/** A browser logs each sign-in page, and each socket that is refused or cut. */
export const SIGN_IN_ERRORS = /status of 401|WebSocket connection/;

export const readKubeconfig = (sandbox) => JSON.parse(readFileSync(sandbox.kubeconfig));
export const adminToken = (sandbox) => readKubeconfig(sandbox).users[0].user.token;
export const audit = (server) => server.log().split("\n").filter(Boolean).map((line) => JSON.parse(line)).filter(({ target }) => target === "audit");

export async function pasteToken(page, token) {
  await page.getByLabel("Bearer token").fill(token);
  await button(page, "Sign in").click();
}

export async function signIn(page, address, token) {
  await page.goto(address);
  await pasteToken(page, token);
  await page.locator("html[data-interactive]").waitFor();
}

/** A real nginx in front of `servers`. `locations` can proxy to `http://consoles`. */
export async function startNginx(folder, servers, locations, { tls } = {}) {
  const host = await freeHost();
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${folder}/${kind};`).join(" ");
  // Without a master process it keeps our own user, but it looks the named one up.
  writeFileSync(
    join(folder, "nginx.conf"),
    `daemon off; master_process off; user root root; pid ${folder}/nginx.pid; events {}
     http {
       access_log off; ${temporary}
       upstream consoles { ${servers.map(({ origin }) => `server ${new URL(origin).host};`).join(" ")} }
       server {
         listen ${host} ${tls ? `ssl; ssl_certificate ${tls.certificate}; ssl_certificate_key ${tls.key}` : ""};
         proxy_http_version 1.1;
         proxy_set_header Host $http_host;
         proxy_set_header X-Forwarded-Proto $scheme;
         proxy_set_header Upgrade $http_upgrade;
         proxy_set_header Connection $http_connection;
         ${locations}
       }
     }`,
  );
  const { stop, errors } = start("nginx", ["-p", folder, "-c", "nginx.conf", "-e", "stderr"]);
  // It writes this once it listens.
  await expect(() => expect(readFileSync(join(folder, "nginx.pid"), "utf8"), errors()).toMatch(/\d/)).toPass({ timeout: 30_000 });
  return { origin: `http${tls ? "s" : ""}://${host}`, stop };
}

/** Rolls out a DaemonSet named agent, and then guards it. */
export async function guardAgent(kubectl, soak) {
  await rollOut(kubectl, "agent");
  const annotations = { "rollcall.internal/waves": "1,50%,100%", "rollcall.internal/soak": soak, "rollcall.internal/max-down": "3" };
  await kubectl(`patch daemonset/agent -p ${JSON.stringify({ metadata: { annotations }, spec: { updateStrategy: { type: "OnDelete" } } })}`);
}

/** Starts a guarded rollout, kills the replica that runs it, and returns the other once that has replaced a pod. */
export async function killLeader(kubectl, replicas) {
  await guardAgent(kubectl, "3s");
  await kubectl("set image daemonset/agent main=agent:2");
  const leads = (replica) => audit(replica).some(({ user, action }) => user === "rollcall:guard" && action === "DELETE");
  await expect.poll(() => replicas.some(leads), { intervals: [100] }).toBe(true);
  const [leader, other] = [replicas.find(leads), replicas.find((replica) => !leads(replica))];
  await leader.stop("SIGKILL");
  const killed = performance.now();
  await expect.poll(() => leads(other), { intervals: [100] }).toBe(true);
  return { other, seconds: (performance.now() - killed) / 1000 };
}
