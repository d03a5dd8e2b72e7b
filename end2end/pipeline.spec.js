// A chart's life under the real Helm, and what a pipeline hears of it.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";

import { CONTEXT, LIST, WORKERS, expect, visit } from "./support/fixtures.js";
import { ROLLCALL, run, serve } from "./support/processes.js";
import { agent, test } from "./support/releases.js";
import { audit, readKubeconfig } from "./support/team.js";

const OK = { code: 0 };
const JOINING = 10;
const guardCard = (page) => page.getByRole("region", { name: "Guard", exact: true });
const isObserved = ({ metadata, status }) => status.observedGeneration === metadata.generation;
const bad = (options) => agent("agent:bad", { ...options, container: { name: "renamed" }, guard: { soak: "1h", ...options?.guard } });

async function openRollout(page, server, namespace) {
  await page.request.get(server.link, { maxRedirects: 0 });
  await visit(page, `${server.origin}${LIST}/${namespace}/agent?tab=rollout`);
}

/** Reports in place of the simulated kubelet, so that the canary fails only once the nodes have joined. */
async function crashCanary(kubectl, pods) {
  const { pod } = (await pods.list()).find(({ node, state }) => node.startsWith("worker") && state === "agent:bad");
  const [container] = pod.status.containerStatuses;
  const crashed = { ...container, restartCount: 1, lastState: { terminated: { exitCode: 1, reason: "Error", finishedAt: new Date() } } };
  await kubectl(`patch pod/${pod.metadata.name} --subresource=status -p ${JSON.stringify({ status: { containerStatuses: [crashed] } })}`);
}

for (const isKilling of [false, true]) {
  test(`with the webhook, a bad upgrade reaches one node while ten join${isKilling ? ", though the leader is killed at each step" : ""}`, async ({ page, replicas, release, rollout, pods, live, joinNodes, kubectl, namespace }) => {
    test.slow();
    const delays = { delays: "lease=4s" };
    const alive = [await replicas.add([], delays), await replicas.add([], delays)];
    const killOne = async () => {
      if (!isKilling) return;
      const lastAction = (replica) => audit(replica).findLast(({ user }) => user === "rollcall:guard")?.timestamp ?? "";
      await alive.sort((one, other) => lastAction(one).localeCompare(lastAction(other))).pop().stop("SIGKILL");
      alive.push(await replicas.add([], delays));
    };
    const begin = async (object, condition) => {
      const releasing = release(object, "--wait", "--timeout=300s");
      await expect.poll(() => live.image().catch(String), { intervals: [100] }).toBe(object.spec.template.spec.containers[0].image);
      const waiting = rollout("status", "-o", "json");
      // A replica that dies while it reviews this write leaves the last `Stalled` in place, which fails Helm.
      await expect.poll(async () => isObserved(await live.get()), { intervals: [100] }).toBe(true);
      await killOne();
      await live.untilCondition(condition);
      return { releasing, waiting };
    };
    const manual = { guard: { waves: "1,100%", promotion: "manual", enforce: "true" }, strategy: "RollingUpdate" };
    const promoted = async (object, atCanary) => {
      const { releasing, waiting } = await begin(object, "Reconciling GuardWaiting");
      await pods.until(atCanary);
      const results = [await rollout("promote"), await releasing, await waiting];
      expect(results, results.map(({ stderr }) => stderr).join("\n")).toMatchObject([OK, OK, OK]);
      expect(JSON.parse((await waiting).stdout)).toMatchObject({ verdict: "passed", phase: "done", noConsole: false });
    };

    await promoted(agent("agent:1", manual), { "agent:1": 1, gated: WORKERS - 1 });
    expect(await pods.counts()).toEqual({ "agent:1": WORKERS });
    await promoted(agent("agent:2", manual), { "agent:2": 1, "agent:1": WORKERS - 1 });
    expect(await pods.counts()).toEqual({ "agent:2": WORKERS });

    const { releasing, waiting } = await begin(bad(manual), "Reconciling GuardSoaking");
    await joinNodes(JOINING / 2);
    await killOne();
    await joinNodes(JOINING / 2);
    await pods.until({ "agent:bad": 1, "agent:2": WORKERS + JOINING - 1 });
    const { generation } = (await live.get()).metadata;
    await crashCanary(kubectl, pods);
    expect(await releasing).toMatchObject({ code: 1, stderr: expect.stringMatching(/Failed.*crashed or restarted/) });
    expect(await waiting).toMatchObject({ code: 3 });
    expect(await pods.counts()).toEqual({ "agent:2": WORKERS + JOINING });
    expect([await live.image(), (await live.get()).metadata.generation]).toEqual(["agent:bad", generation]);
    await killOne();
    await kubectl(`delete pod/${(await pods.list())[0].pod.metadata.name}`);
    await pods.until({ "agent:2": WORKERS + JOINING });
    expect(await rollout("status")).toMatchObject({ code: 3, stdout: expect.stringMatching(/rolled back\n.*crashed or restarted.*\n.*the rollout failed/) });
    await openRollout(page, alive[0], namespace);
    await expect(guardCard(page)).toContainText(/The DaemonSet keeps the stopped template.*The admission webhook is on/);
    await page.screenshot({ path: test.info().outputPath("kept.png"), fullPage: true });
    await page.goto("about:blank");

    const fix = agent("agent:3", { ...manual, container: { name: "renamed" } });
    await promoted(fix, { "agent:3": 1, "agent:2": WORKERS + JOINING - 1 });
    expect(await pods.counts()).toEqual({ "agent:3": WORKERS + JOINING });
    expect(pods.reached("agent:bad")).toHaveLength(1);
  });
}

test("without the webhook the exit codes are as right, and the page and the plan say what can leak", async ({ page, launch, release, rollout, pods, live, joinNodes, kubectl, sandbox, namespace }) => {
  const server = await launch([]);
  const plan = async (object) => JSON.parse((await run(ROLLCALL, ["plan", "-n", namespace, "-f", "-", "-o", "json"], { input: JSON.stringify(object), env: sandbox.env })).stdout).warnings.map(({ code }) => code);
  expect(await plan(agent("agent:1"))).toEqual(["starts-without-waves"]);
  expect(await release(agent("agent:1"), "--wait")).toMatchObject(OK);
  expect(await rollout("status")).toMatchObject(OK);
  expect(await release(agent("agent:2", { guard: { soak: "3s" } }), "--wait")).toMatchObject(OK);
  expect(JSON.parse((await live.get()).metadata.annotations["rollcall.internal/rollout"]).phase, "Helm has waited for the last soak").toBe("done");

  expect(await plan(bad())).toContain("guard-leaks");
  expect(await release(bad())).toMatchObject(OK);
  await live.untilCondition("Reconciling GuardSoaking");
  await joinNodes(JOINING);
  await pods.until({ "agent:bad": 1 + JOINING, "agent:2": WORKERS - 1 });
  await openRollout(page, server, namespace);
  await expect(guardCard(page)).toContainText("The admission webhook is off. A node that joins");
  await expect(guardCard(page), "Helm 4 applies server-side").not.toContainText("client-side");
  await page.screenshot({ path: test.info().outputPath("leaks.png"), fullPage: true });
  await crashCanary(kubectl, pods);
  expect(await rollout("status")).toMatchObject({ code: 3 });
  expect([await live.image(), await pods.counts()]).toEqual(["agent:2", { "agent:2": WORKERS + JOINING }]);
  expect(await rollout("status"), "the rollback has finished before the call").toMatchObject({ code: 3 });
  expect(await release(agent("agent:3", { container: { name: "renamed" } }), "--wait")).toMatchObject(OK);
  expect([await rollout("status"), await pods.counts()]).toMatchObject([OK, { "agent:3": WORKERS + JOINING }]);
});

for (const hasWebhook of [false, true]) {
  test(`Helm's own rollback passes ${hasWebhook ? "with" : "without"} the webhook, and so does the next upgrade`, async ({ launch, replicas, release, rollout, pods, live }) => {
    await (hasWebhook ? replicas.add() : launch([]));
    const quick = { guard: { waves: "100%", soak: "0s", "max-down": "100%" } };
    expect(await release(agent("agent:1", quick), "--wait")).toMatchObject(OK);
    const failed = await release(agent("agent:crash"), "--rollback-on-failure", `--timeout=${hasWebhook ? 200 : 20}s`);
    expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining("has been rolled back") });
    expect([await live.image(), await pods.counts()]).toEqual(["agent:1", { "agent:1": WORKERS }]);
    expect(await rollout("status"), "the good template was applied last").toMatchObject(OK);
    expect(await release(agent("agent:2", quick), "--wait")).toMatchObject(OK);
  });
}

test("the commands steer a rollout, a reader is told when no console acts, and Argo CD's script reads every phase", async ({ launch, release, rollout, pods, live, kubectl, sandbox, namespace, folder }) => {
  const recorded = [];
  const expectHealth = async (health) => recorded.push([await live.get(), health]);
  const guard = { waves: "1,100%", soak: "1h", "on-failure": "halt" };
  await release(agent("agent:1", { guard }), "--wait");
  await expectHealth("Healthy");
  await release(agent("agent:2", { guard }));
  await expectHealth("Progressing");

  await kubectl("create role reader --verb=get --resource=daemonsets");
  await kubectl(`create rolebinding reader --role=reader --serviceaccount=${namespace}:default`);
  const reader = readKubeconfig(sandbox);
  reader.users[0].user.token = await kubectl("create token default");
  writeFileSync(join(folder, "reader"), JSON.stringify(reader));
  const alone = { code: 4, stdout: expect.stringMatching(/No console is acting.*\n.*timed out/) };
  expect(await Promise.all([rollout("status", "--timeout=8s"), rollout("status", "--timeout=8s", `--kubeconfig=${join(folder, "reader")}`)])).toMatchObject([alone, alone]);
  expect(await rollout("promote")).toMatchObject({ code: 1, stderr: expect.stringContaining("There is nothing to promote: no guarded rollout is soaking") });
  expect(await rollout("status", "--timeout=soon")).toMatchObject({ code: 2 });

  await launch([]);
  const reach = async (command, reason, health) => {
    if (command) expect(await rollout(command)).toMatchObject(OK);
    await live.untilCondition(reason && `Reconciling Guard${reason}`);
    await expectHealth(health);
  };
  await reach(null, "Soaking", "Progressing");
  await reach("pause", "Paused", "Suspended");
  await reach("resume", "Soaking", "Progressing");
  await reach("abort", "RolledBack", "Degraded");
  const history = JSON.parse((await rollout("history", "-o", "json")).stdout).revisions;
  expect(history).toMatchObject([{ revision: 3, images: ["agent:1"], current: true, pods: WORKERS }, { revision: 2, aborted: true, pods: 0 }]);
  await release(agent("agent:2", { guard }));
  await reach(null, "Held", "Degraded");
  await kubectl("annotate --overwrite daemonset/agent rollcall.internal/promotion=manual");
  await release(agent("agent:2", { guard: { ...guard, soak: "0s" } }));
  await reach("retry", "Waiting", "Suspended");
  expect(await rollout("promote")).toMatchObject(OK);
  expect(await rollout("status", `--kubeconfig=${join(folder, "reader")}`)).toMatchObject(OK);
  await reach(null, undefined, "Healthy");
  await release(agent("agent:crash", { guard }));
  await reach(null, "Halted", "Degraded");
  const halted = await live.get();
  await reach("undo", undefined, "Healthy");
  await pods.until({ "agent:2": WORKERS });
  recorded.at(-1)[0] = await live.get();
  // For a moment after the next apply, the condition is still that of the failure.
  recorded.push([{ ...(await live.get()), status: { ...halted.status, observedGeneration: halted.metadata.generation + 1 }, metadata: { ...halted.metadata, annotations: { ...halted.metadata.annotations, "deprecated.daemonset.template.generation": "99" } } }, "Progressing"]);
  // A setting can become malformed during the last soak, when every pod is updated and available.
  const healthy = await live.get();
  recorded.push([{ ...healthy, status: { ...healthy.status, conditions: [{ type: "Reconciling", reason: "GuardMalformed", message: "soak" }] } }, "Progressing"]);

  const lua = (value) => (value?.constructor === Object || Array.isArray(value) ? `{${Object.entries(value).map(([key, child]) => `${Array.isArray(value) ? "" : `[ [=[${key}]=] ]=`}${lua(child)}`)}}` : typeof value === "string" ? `[=[${value}]=]` : String(value ?? "nil"));
  const script = readFileSync(join(import.meta.dirname, "../deploy/argocd/health.lua"), "utf8");
  for (const [object, health] of recorded) {
    // Like Argo CD, this gives the script none of the libraries.
    const input = `assert(_VERSION == "Lua 5.1") string.len, getmetatable("").__index = nil; io.write(setfenv(assert(loadstring([==[${script}]==])), { obj = ${lua(object)}, ipairs = ipairs })().status)`;
    expect(await run("lua", ["-"], { input }), JSON.stringify(object.status)).toEqual({ code: 0, stdout: health, stderr: "" });
  }
});

test("each milestone is sent at least once, even by the next console, and a receiver that hangs delays no rollback", async ({ launch, later, release, rollout, live, folder, namespace }) => {
  const [attempts, taken] = [[], []];
  let isHanging = true;
  const receiver = await serve(async (request, response) => {
    const notification = await json(request);
    attempts.push(notification);
    if (!isHanging) response.end(taken.push(notification) && "ok");
  });
  later(receiver);
  const file = join(folder, "url");
  writeFileSync(file, `\ufeffhttp://${receiver.host}/hooks/secret-path\r\n`);
  const first = await launch([`--notify-url-file=${file}`], { delays: "lease=4s" });
  await release(agent("agent:1"), "--wait");
  await release(agent("agent:crash"));
  expect(await rollout("status")).toMatchObject({ code: 3 });
  await expect.poll(first.log).toContain("cannot send a notification");
  await first.stop("SIGKILL");
  expect(first.log()).not.toContain("secret-path");

  isHanging = false;
  await launch([`--notify-url-file=${file}`]);
  await release(agent("agent:2", { guard: { waves: "1,100%", promotion: "manual" } }));
  await live.untilCondition("Reconciling GuardWaiting");
  await rollout("promote");
  await expect.poll(() => taken.map(({ event, revision }) => `${event} ${revision}`)).toEqual(["started 2", "failed 2", "started 4", "waiting 4", "passed 4"]);
  expect([taken[0].id, new Set(taken.map(({ id }) => id)).size]).toEqual([attempts[0].id, 5]);
  expect(taken[1]).toMatchObject({ cluster: CONTEXT, namespace, name: "agent", evidence: { fault: "restarted" }, text: expect.stringContaining("has failed and is rolled back, because pod") });

  writeFileSync(file, "hooks.example/no-scheme");
  expect(await run(ROLLCALL, ["serve", `--notify-url-file=${file}`])).toMatchObject({ code: 1, stderr: expect.stringContaining("must hold one URL") });
});
