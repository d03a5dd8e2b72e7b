// What access checks cost, and how soon another replica takes over.

import { CONTEXT, LIST, expect, rollOut } from "../support/fixtures.js";
import { adminToken, killLeader, test as base } from "../support/team.js";
import { milliseconds, report } from "./measure.js";

const REQUESTS = 301;

const test = base.extend({ server: [({}, use) => use({ origin: "http://127.0.0.1" }), { scope: "worker" }] });

test("access checks on a warm page", async ({ launch, sandbox, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  await kubectl(`create rolebinding own --clusterrole=admin --serviceaccount=${namespace}:default`);
  const [local, shared] = [await launch([]), await launch(["--auth=token"])];
  const cookie = async (...request) => ({ cookie: (await fetch(request[0], { ...request[1], redirect: "manual" })).headers.get("set-cookie").split(";")[0] });
  const paste = (token) => cookie(`${shared.origin}/sign-in`, { method: "POST", headers: { origin: shared.origin }, body: new URLSearchParams({ token, cluster: CONTEXT }) });
  const callers = {
    "local, with no checks": [local, await cookie(local.link)],
    "an administrator's token": [shared, await paste(adminToken(sandbox))],
    "a token for one namespace": [shared, await paste(await kubectl("create token default"))],
  };
  // In turn, so that all see the same noise.
  const times = Object.fromEntries(Object.keys(callers).map((name) => [name, []]));
  for (let request = 0; request < REQUESTS; request++) {
    for (const [name, [{ origin }, headers]] of Object.entries(callers)) {
      let html;
      times[name].push(await milliseconds(async () => (html = await (await fetch(`${origin}${LIST}/${namespace}/agent`, { headers })).text())));
      expect(html).toContain("worker-1");
    }
  }
  const median = (all) => ({ "median, ms": Math.round(all.toSorted((left, right) => left - right)[REQUESTS >> 1] * 100) / 100 });
  report("One DaemonSet's HTML; checks may add 2 ms", Object.fromEntries(Object.entries(times).map(([name, all]) => [name, median(all)])));
});

test("a killed leader", async ({ launch, kubectl }) => {
  const { seconds } = await killLeader(kubectl, [await launch(["--auth=token"]), await launch(["--auth=token"])]);
  report("From killing the leader to the next pod that is replaced; the target is 20 s", { handover: { s: Math.round(seconds * 10) / 10 } });
});
