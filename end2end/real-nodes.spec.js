// What only a real kubelet can show: host ports, failed starts, reloads, true figures, events, a shell and registration.

import { CLUSTER, LIST, button, cells, expect, link, rollOut, test, visit } from "./support/fixtures.js";
import { fill, reviewAndApply } from "./support/form.js";
import { REAL_NODES, deploy, podOn, script, useRealNodes } from "./support/real.js";

useRealNodes();

const MEBIBYTE = 2 ** 20;

const diagnosis = (page) => page.getByRole("region", { name: "What blocks the rollout" });
const levelVariable = { name: "LEVEL", valueFrom: { configMapKeyRef: { name: "settings", key: "level" } } };

test("port 9090 of each node answers with the new version in turn", async ({ page, namespace, kubectl }) => {
  const port = { containerPort: 80, hostPort: 9090 };
  await deploy(kubectl, "web", [{ name: "web", image: "sandbox.test/web:1", ports: [port], readinessProbe: { tcpSocket: { port: 80 }, periodSeconds: 1 } }]);
  await kubectl('patch daemonset/web -p {"spec":{"minReadySeconds":5}}');
  await kubectl("rollout status daemonset/web --timeout=60s");
  const seen = [];
  const answers = async () => {
    const ask = (node) => kubectl(`get --request-timeout=2s --raw /api/v1/nodes/${node}:9090/proxy/`).catch(() => "down");
    seen.push((await Promise.all(REAL_NODES.map(ask))).sort().join(", "));
    return seen.at(-1);
  };
  await expect.poll(answers).toBe("version 1, version 1");
  await visit(page, `${LIST}/${namespace}/web`);
  await button(page, "Set image").click();
  await fill(page, { "Image of web": "sandbox.test/web:2" });
  await button(page, "Review plan").click();
  await button(page, "Update DaemonSet").click();
  await expect.poll(answers, { intervals: [100] }).toBe("version 2, version 2");
  expect(seen).toContain("version 1, version 2");
  expect(seen).not.toContain("down, down");

  await test.step("its events are folded, and include those of the pods that have gone", async () => {
    await link(page, "Events").click();
    const folded = async (reason) => (await cells(page, "Events")).filter((row) => row[1] === reason).map((row) => row.slice(2).join(" | "));
    await expect.poll(() => folded("Started")).toEqual([expect.stringMatching(/and 3 more \| Started container web\s*real-1\s*real-2 \| 4$/)]);
    await expect.poll(() => folded("Pulled")).toEqual([2, 1].map((version) => expect.stringMatching(`web:${version}.* \\| 2$`)));
    await expect.poll(() => folded("Scheduled")).toEqual([expect.stringMatching(/real-1\s*real-2 \| 4$/)]);
  });
});

test("a guard stops an agent that stays ready and cuts its neighbours off the network", async ({ page, namespace, kubectl }) => {
  const probed = { name: "web", image: "sandbox.test/web:1", readinessProbe: { tcpSocket: { port: 80 }, periodSeconds: 1, failureThreshold: 1 } };
  await Promise.all(["shop", "bank"].map((name) => deploy(kubectl, name, [probed])));
  const routes = (verb) => `for address in $DROPPED; do ip route ${verb} blackhole $address; done`;
  const agent = script("main", `trap '${routes("del")}; exit' TERM; ${routes("add")}; sleep 3600 & wait`, { securityContext: { capabilities: { add: ["NET_ADMIN"] } } });
  await deploy(kubectl, "agent", [agent], { spec: { hostNetwork: true, terminationGracePeriodSeconds: 10 } });
  await kubectl('patch daemonset/agent -p {"metadata":{"annotations":{"rollcall.internal/waves":"1","rollcall.internal/soak":"1h"}},"spec":{"updateStrategy":{"type":"OnDelete"}}}');
  const untouched = await podOn(kubectl, "real-2", "agent");
  const addresses = await kubectl("get pods -l app!=agent -o jsonpath={..status.podIP}");
  await kubectl("set env daemonset/agent -e -", `DROPPED=${addresses}`);

  await visit(page, `${LIST}/${namespace}/agent?tab=rollout`);
  await expect(page.getByRole("region", { name: "Guard", exact: true })).toContainText(/The last good template is back.*Other pods broke on updated nodes, such as real-1/);
  expect((await cells(page, "Updated nodes compared with the others"))[0]).toEqual(["Other pods stopped being ready", "2 of 2 pods", "0 of 2 pods"]);
  expect(await podOn(kubectl, "real-2", "agent")).toBe(untouched);
  await kubectl("wait pods -l app!=agent --for=condition=Ready --timeout=60s");
});

test("an image that cannot be pulled is diagnosed with the runtime's own error", async ({ page, namespace, kubectl }) => {
  // Each node has a loopback of its own, and nothing listens on this port of it.
  const image = "127.0.0.1:1/team/agent:2";
  await Promise.all([deploy(kubectl, "pulled", [{ name: "main", image }], { wait: false }), deploy(kubectl, "local", [{ name: "main", image, imagePullPolicy: "Never" }], { wait: false })]);
  await visit(page, `${LIST}/${namespace}/pulled?tab=rollout`);
  await expect(diagnosis(page)).toContainText(/Image pull.*real-1.*real-2.*team\/agent:2.*connection refused/);
  await link(page, "Overview").click();
  await expect(page.getByRole("row", { name: /^real-1 .*(ErrImagePull|ImagePullBackOff).*connection refused/ })).toBeVisible();
  await visit(page, `${LIST}/${namespace}/local?tab=rollout`);
  await expect(diagnosis(page)).toContainText(/Image pull.*real-1.*real-2.*not present with pull policy of Never/);
});

test("a missing config key is named, and the pods start once it is there", async ({ page, namespace, kubectl }) => {
  await kubectl("create configmap settings --from-literal=other=1");
  const spec = { volumes: [{ name: "settings", configMap: { name: "settings", items: [{ key: "file", path: "file" }] } }] };
  await deploy(kubectl, "mounts", [script("main", "sleep 1d", { volumeMounts: [{ name: "settings", mountPath: "/settings" }] })], { wait: false, spec });
  await deploy(kubectl, "reads", [script("main", "sleep 1d", { env: [levelVariable] })], { wait: false });
  await visit(page, `${LIST}/${namespace}/mounts?tab=rollout`);
  await expect(diagnosis(page)).toContainText(/Config missing.*non-existent config key: file/);
  await visit(page, `${LIST}/${namespace}/reads?tab=rollout`);
  await expect(diagnosis(page)).toContainText(/Config missing.*real-1.*real-2.*couldn't find key level in ConfigMap \S+\/settings/);

  await kubectl('patch configmap/settings -p {"data":{"level":"info"}}');
  // A change to a pod makes its kubelet try again at once, and not at its next round.
  await kubectl("annotate pods -l app=reads retry=now");
  await expect(diagnosis(page)).toBeHidden();
  await kubectl("rollout status daemonset/reads --timeout=60s");
});

test("after a reload each pod reads the new config, from a variable and from a subPath", async ({ page, namespace, kubectl }) => {
  await kubectl("create configmap settings --from-literal=level=info");
  const volumeMounts = [{ name: "settings", mountPath: "/level", subPath: "level" }];
  const reader = script("main", "echo $LEVEL $(cat /level); sleep 1d", { env: [levelVariable], volumeMounts });
  await deploy(kubectl, "agent", [reader], { spec: { volumes: [{ name: "settings", configMap: { name: "settings" } }] } });
  await kubectl("annotate daemonset/agent reloader.stakater.com/auto=true");
  await expect.poll(() => kubectl("get configmap/rollcall-reload --ignore-not-found -o jsonpath={.data.baseline}")).toContain('"settings"');

  await visit(page, `${CLUSTER}/configmaps/${namespace}/settings`);
  await page.getByLabel("Value of level").fill("debug");
  await reviewAndApply(page, "Update ConfigMap");
  await expect.poll(() => kubectl("get configmap/settings -o jsonpath={.data.level}")).toBe("debug");
  await visit(page, `${LIST}/${namespace}/agent?tab=logs`);
  for (const node of REAL_NODES) await expect(page.getByRole("log").locator("p", { hasText: node }).last()).toContainText("debug debug");
  await link(page, "History").click();
  await expect.poll(() => cells(page, "History").then((rows) => rows.map(([, cause]) => cause))).toEqual([expect.stringContaining("ConfigMap settings changed (level)"), expect.anything()]);
});

test("a node's events are live", async ({ page, kubectl }) => {
  await visit(page, `${CLUSTER}/nodes/real-2?tab=events`);
  await expect(page.getByRole("row", { name: /Starting kubelet/ })).toBeVisible();
  await kubectl("cordon real-2");
  await expect(page.getByRole("row", { name: /NodeNotSchedulable/ })).toBeVisible().finally(() => kubectl("uncordon real-2"));
});

test("a known load charts within 15% of the kubelet's figures, and its requests are set from it", async ({ page, namespace, kubectl }) => {
  test.slow();
  // The limit holds the busy loop to a known load. The files count as memory for as long as the container lives.
  const resources = { limits: { cpu: "100m", memory: "128Mi" }, requests: { cpu: "10m", memory: "16Mi" } };
  const load = (mebibytes) => script("main", `dd if=/dev/zero of=/dev/shm/load bs=1M count=${mebibytes}; while true; do :; done`, { resources });
  await deploy(kubectl, "load", [load(48)]);
  await deploy(kubectl, "load-x", [script("main", "dd if=/dev/zero of=/dev/shm/load bs=1M count=60; sleep 1d")]);
  const pod = await podOn(kubectl, "real-1", "load");
  const stats = async () => JSON.parse(await kubectl("get --raw /api/v1/nodes/real-1/proxy/stats/summary?only_cpu_and_memory=true"));
  /** The last value of a line, as the chart's own legend has it. */
  const charted = async (resource, line) => {
    const text = await page.getByRole("region", { name: resource }).getByRole("row", { name: new RegExp(`^${line} ?:`) }).getByRole("cell").textContent();
    return parseFloat(text) * (text.endsWith("m") ? 1e-3 : text.endsWith("MiB") ? MEBIBYTE : text.endsWith("GiB") ? 1024 * MEBIBYTE : 1);
  };
  const expectClose = (line) =>
    expect(async () => {
      const { cpu, memory } = (await stats()).pods.find(({ podRef }) => podRef.name === pod).containers[0];
      const [cores, bytes] = [await charted("CPU", line), await charted("Memory", line)];
      const ratios = [cores / (cpu.usageNanoCores / 1e9), bytes / memory.workingSetBytes, cores / 0.1, bytes / (48 * MEBIBYTE)];
      expect(Math.max(...ratios.map((ratio) => Math.abs(ratio - 1))), `${ratios}`).toBeLessThan(0.15);
      console.log(`${line}: charted over the kubelet's CPU and memory, then over the known ones: ${ratios.map((ratio) => ratio.toFixed(3)).join(", ")}`);
    }).toPass({ timeout: 180_000 });

  await visit(page, `${CLUSTER}/pods/${namespace}/${pod}?tab=charts`);
  await expect(page.getByText("From Prometheus at kube-system/prometheus")).toBeVisible();
  await expectClose("Used");
  expect([await charted("CPU", "Limit"), await charted("Memory", "Request")]).toEqual([0.1, 16 * MEBIBYTE]);
  await visit(page, `${LIST}/${namespace}/load?tab=charts`);
  await expectClose("Median");
  await expectClose("Highest");

  await button(page, "Suggest requests").click();
  await expect(page.getByRole("row", { name: /CPU Capped by its limit/ })).toContainText(/10m\s*100m$/);
  await page.getByLabel("Set the CPU request of main").uncheck();
  await button(page, "Review plan").click();
  await expect(page.locator("ins")).toHaveText(/memory: 5[5-9]Mi/);
  await button(page, "Update DaemonSet").click();
  await expect.poll(() => kubectl("get daemonset/load -o jsonpath={.spec.template.spec.containers[0].resources.requests}")).toMatch(/^{"cpu":"10m","memory":"5\dMi"}$/);

  await visit(page, `${CLUSTER}/nodes/real-1?tab=charts`);
  await expect(async () => {
    expect((await charted("Memory", "Used")) / (await stats()).node.memory.workingSetBytes).toBeCloseTo(1, 0.6);
    expect(await charted("Memory", "Used by pods")).toBeGreaterThan(100 * MEBIBYTE);
  }).toPass({ timeout: 120_000 });
});

test("a shell runs in any container, follows the window's size, and says why where there can be none", async ({ page, namespace, kubectl }) => {
  await deploy(kubectl, "box", [script("first", "sleep 1d"), script("second", "sleep 1d", { env: [{ name: "WHO", value: "second" }] }), { name: "bare", image: "sandbox.test/pause:1" }]);
  const [pod, screen] = [await podOn(kubectl, "real-1", "box"), page.locator(".xterm-rows")];
  const enter = (line) => page.keyboard.type(`${line}\n`);
  const open = async (container) => {
    await fill(page, { Container: container });
    await button(page, "Open shell").click();
  };
  await visit(page, `${LIST}/${namespace}/box`);
  await link(page, `Terminal in ${pod}`).click();
  await open("second");
  await expect(screen).toContainText("/ #");
  await enter(String.raw`printf '\033[38;2;1;200;3m%s\033[0m <b>\n' "$WHO on $(hostname)"`);
  await expect(screen).toContainText(`second on ${pod} <b>`);
  // xterm starts a new span wherever a letter's width differs.
  const inColour = (spans) => spans.filter((span) => getComputedStyle(span).color === "rgb(1, 200, 3)").map((span) => span.textContent).join("");
  await expect.poll(() => screen.locator("span").evaluateAll(inColour)).toBe(`second on ${pod}`);

  const expectSize = () =>
    expect(async () => {
      await enter("clear; stty size");
      await expect(screen).toHaveText(new RegExp(`^${await screen.locator("> div").count()} \\d+`), { timeout: 2000 });
    }).toPass();
  await expectSize();
  const rows = await screen.locator("> div").count();
  await page.setViewportSize({ width: 1100, height: 600 });
  await expect.poll(() => screen.locator("> div").count()).toBeLessThan(rows);
  await expectSize();
  await enter("seq 300000; echo done $((6*7))");
  await expect(screen).toContainText("done 42");
  await enter("exit 3");
  await expect(page.getByText("The shell ended with code 3.")).toBeVisible();

  await open("first");
  await expect(screen).toContainText("/ #");
  await button(page, "Close shell").click();
  await expect.poll(() => kubectl(`exec ${pod} -c first -- ps -o comm`)).toBe("COMMAND\nsleep\nps");

  await open("bare");
  await expect(page.getByRole("alert")).toContainText("This image has no shell");
  await rollOut(kubectl, "agent", { extra: "      nodeName: worker-1" });
  await visit(page, `${CLUSTER}/pods/${namespace}/${await podOn(kubectl, "worker-1", "agent")}?tab=terminal`);
  await open("main");
  await expect(page.getByRole("alert")).toContainText("worker-1 is a simulated node");
});

// This test comes last, because it leaves a kubelet that has only just started.
test("a deleted node registers again when its kubelet restarts, without what was added by hand, and gets its agent", async ({ page, sandbox, namespace, kubectl }) => {
  await kubectl("label node/real-2 added=by-hand");
  await kubectl("taint node real-2 added=by-hand:NoSchedule");
  await deploy(kubectl, "agent", [script("main", "sleep 1d")]);
  await visit(page, `${CLUSTER}/nodes/real-2`);
  for (const added of ["added=by-hand", "added=by-hand:NoSchedule"]) await expect(page.getByText(added, { exact: true })).toBeVisible();
  await button(page, "Delete").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("textbox").fill("real-2");
  await button(dialog, "Delete node").click();
  await expect(dialog).toContainText("systemctl restart kubelet");
  await button(dialog, "Close").click();
  await expect(link(page, "real-1")).toBeVisible();
  await expect(link(page, "real-2")).toBeHidden();

  await sandbox.tell("restart-kubelet real-2");
  await expect(page.getByRole("row", { name: /real-2 Ready/ })).toBeVisible();
  await link(page, "real-2").click();
  await expect(page.getByRole("listitem").filter({ hasText: `${namespace}/agent` })).toContainText("Running");
  await expect(page.getByText("kubernetes.io/hostname=real-2")).toBeVisible();
  await expect(page.getByText("added=by-hand")).toHaveCount(0);
});
