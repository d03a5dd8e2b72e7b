// The memory that legal requests take, alone and all together, and what they do to the probes.

import { CONTEXT, expect, untilReady } from "../support/fixtures.js";
import { ROLLCALL, start, untilServing } from "../support/processes.js";
import { adminToken, test } from "../support/team.js";
import { megabytes, milliseconds, percentiles, report } from "./measure.js";

const CHART_LIMIT = 2 * 2 ** 30;
const MIX_SECONDS = 40;
const CLIENTS = 48;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const configMap = (name, data) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\ndata:\n${data}\n`;
const withContainer = (name, fields) =>
  `apiVersion: apps/v1\nkind: DaemonSet\nmetadata: {name: ${name}}\nspec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a, ${fields}}]}}}\n`;

/** Each is about 1 MB, or has nearly as many values as that size allows. */
const MANIFESTS = {
  "small maps": (name) => withContainer(name, `env: [${times(29_000, (index) => `{name: A${index}, value: a}`)}]`),
  "a long list": (name) => withContainer(name, `args: [${times(195_000, () => "abc")}]`),
  "many keys": (name) => configMap(name, times(70_000, (index) => `  k${index}: a`).join("\n")),
  "many lines": (name) => configMap(name, `  text: "${"a\\n".repeat(330_000)}"`),
  "many objects": (name) => times(500, (index) => configMap(`${name}-${index}`, times(150, (key) => `  key${key}: a`).join("\n"))).join("---\n"),
  "invalid keys": (name) => configMap(name, times(4000, (index) => `  a b${index}: a`).join("\n")),
  "too many maps": () => `a: [${"{a: 1},".repeat(140_000)}]`,
};

async function startCapped(sandbox, later) {
  const flags = ["--kubeconfig", sandbox.kubeconfig, "--listen=127.0.0.1:0", "--auth=token"];
  const server = later(await untilServing(start("prlimit", [`--data=${CHART_LIMIT}`, ROLLCALL, "serve", ...flags])));
  await untilReady(server);
  const headers = { authorization: `Bearer ${adminToken(sandbox)}`, "content-type": "application/json" };
  const call = async (name, data) => {
    const text = await (await fetch(`${server.origin}/api/${name}`, { method: "POST", headers, body: JSON.stringify({ cluster: CONTEXT, ...data }) })).text();
    return text.startsWith('{"Ok"') ? "answered" : text.match(/"code":"([\w-]+)"/)[1];
  };
  return { ...server, call, plan: (text) => call("plan", { change: { Manifest: { text, namespace: { Only: "default" }, edit: null } } }) };
}

test("one manifest of up to 1 MB", async ({ sandbox, later }) => {
  const rows = {};
  for (const [shape, make] of Object.entries(MANIFESTS)) {
    const [server, text] = [await startCapped(sandbox, later), make("one")];
    let outcome;
    const time = await milliseconds(async () => (outcome = await server.plan(text)));
    rows[shape] = { kB: Math.round(text.length / 1000), outcome, ms: Math.round(time), "peak, MB": await megabytes(server, "VmHWM") };
    await server.stop();
  }
  report("One plan on a new console", rows);
});

test("every kind of large request at once, under the chart's memory limit", async ({ sandbox, later }) => {
  const server = await startCapped(sandbox, later);
  const small = Object.values(MANIFESTS).map((make) => make("small"));
  const large = ["small maps", "a long list", "many lines"].map((shape) => times(shape === "a long list" ? 2 : 3, (index) => MANIFESTS[shape](`large-${index}`)).join("---\n"));
  const requests = [
    ...[...small, ...large].flatMap((text) => [() => server.plan(text), () => server.call("lint", { text })]),
    () => server.call("plan", { change: times(1_800_000, () => ({ a: 1 })) }),
    () => server.plan("#".repeat(15 << 20)),
  ];
  const [ends, outcomes, probes] = [performance.now() + MIX_SECONDS * 1000, {}, []];
  const client = async (first) => {
    for (let turn = first; performance.now() < ends; turn++) {
      const outcome = await requests[turn % requests.length]().catch(() => "connection closed");
      outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    }
  };
  // The probes come from another process, since this one is busy making requests.
  const prober = later(start("sh", ["-c", `while curl -s --noproxy '*' -o /dev/null -w '%{time_total}\\n' ${server.origin}/healthz; do sleep 0.1; done`]));
  const probe = async () => {
    while (performance.now() < ends) probes.push((await prober.nextLine()) * 1000);
  };
  await Promise.all([probe(), ...times(CLIENTS, client)]);
  expect(await server.plan(configMap("after", "  a: b"))).toBe("answered");
  report(`${CLIENTS} clients for ${MIX_SECONDS} s`, { outcomes });
  report("Meanwhile", { "/healthz, ms": percentiles(probes, [50, 99, 100]), memory: { "peak, MB": await megabytes(server, "VmHWM") } });
});
