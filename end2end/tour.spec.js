// The steps of docs/tour.md, on the cluster of `make demo`, with its webhook. `make screenshot` runs them for the pictures.

import { join } from "node:path";

import { test as base, button, cells, expect, link, untilReady, visit } from "./support/fixtures.js";
import { field } from "./support/form.js";
import { freeHost, startConsole, startSandbox } from "./support/processes.js";

const GOOD_IMAGE = "registry.example/runtime-sensor:0.41.0";
const HARMFUL_IMAGE = "registry.example/runtime-sensor:0.42.0-breaks-neighbours";

const test = base.extend({
  sandbox: [
    async ({}, use) => {
      const sandbox = await startSandbox(["--demo", "--start-delay=600"]);
      await use(sandbox);
      await sandbox.stop();
    },
    { scope: "worker", timeout: 240_000 },
  ],
  server: [
    async ({ sandbox }, use) => {
      const webhook = await freeHost();
      const server = await startConsole(sandbox.kubeconfig, { flags: ["--reload", `--admission-listen=${webhook}`, `--admission-url=https://${webhook}`] });
      await untilReady(server);
      await use(server);
      await server.stop();
    },
    { scope: "worker", timeout: 120_000 },
  ],
  /** Where to save the pictures. Without it, none is taken. */
  pictureFolder: [null, { option: true }],
  /** Saves a picture of `frame`, down to the lower edge of `last`. */
  picture: ({ page, pictureFolder }, use) =>
    use(async (name, frame, last) => {
      if (!pictureFolder) return;
      await page.mouse.move(0, 0);
      const [outer, inner] = [await frame.boundingBox(), await last.boundingBox()];
      const clip = { ...outer, height: inner.y + inner.height + 10 - outer.y };
      await page.screenshot({ path: join(pictureFolder, `${name}.png`), clip, animations: "disabled" });
    }),
});

const card = (page, name) => page.getByRole("region", { name, exact: true });
const openPage = (page, name) => link(page.getByRole("navigation", { name: "Main" }), name).click();
const isReady = ({ metadata, status }) => !metadata.deletionTimestamp && Boolean(status.conditions?.some(({ type, status }) => type === "Ready" && status === "True"));

test("the tour of the demo finds a gap, mends it, previews a taint, and sees a guard stop a harmful agent", async ({ page, sandbox, picture }) => {
  const dialog = page.getByRole("dialog");
  const podsOf = async (namespace) => (await sandbox.request(`/api/v1/namespaces/${namespace}/pods`)).items;
  const readyNodes = async (namespace) => (await podsOf(namespace)).filter(isReady).map(({ spec }) => spec.nodeName);
  const untilReadyPods = (namespace, count) => expect.poll(() => readyNodes(namespace), { intervals: [250] }).toHaveLength(count);

  await test.step("Find a gap", async () => {
    await untilReadyPods("monitoring", 23);
    await visit(page, "/");
    await expect(card(page, "Stuck rollouts")).toContainText(/logging\/log-shipper\s*Crash loop/);
    await openPage(page, "Coverage");
    await expect(page.getByRole("row", { name: /^node-metrics/ })).toContainText("1 node: host port 9100/TCP is taken");
    await link(page, "node-metrics").click();
    await expect(card(page, "Every node, explained")).toContainText(/Pending.*On worker-03, port 9100\/TCP is held by the pod\s*default\/port-probe/);
    expect(await readyNodes("monitoring")).not.toContain("worker-03");
    await picture("gap", page.locator("body"), card(page, "Every node, explained"));
  });

  await test.step("Mend it", async () => {
    await button(page, "Drop host port 9100/TCP").click();
    await expect(card(page, "What happens to pods")).toContainText(/Replace: 2[34]/);
    await button(dialog, "Cancel").click();

    await link(page, "default/port-probe").click();
    await button(page, "Delete Pod").click();
    await expect(card(page, "What happens to pods")).toContainText(/Start\s*monitoring\/node-metrics.*worker-03/);
    await button(dialog, "Delete Pod").click();
    await expect(dialog).toBeHidden();
    await untilReadyPods("monitoring", 24);
    await openPage(page, "DaemonSets");
    await link(page, "node-metrics").click();
    await expect(card(page, "Every node, explained")).toContainText("24 nodes: the pod is ready");
  });

  await test.step("Preview a taint", async () => {
    await untilReadyPods("security", 20);
    await untilReadyPods("shop", 27);
    await openPage(page, "Nodes");
    await link(page, "worker-05").click();
    await button(page, "Edit taints").click();
    await expect(dialog.getByRole("textbox", { name: "Taints" })).toBeFocused();
    await page.keyboard.type("maintenance=true:NoExecute");
    await button(dialog, "Review plan").click();
    await expect(card(page, "The same with kubectl")).toContainText(/taint.*worker-05.*maintenance=true:NoExecute/);
    const evicted = (await cells(page, "What happens to pods")).map(([effect, workload]) => `${effect} ${workload.split(" ")[0]}`);
    expect(evicted).toEqual(expect.arrayContaining(["Evict logging/log-shipper", "Evict monitoring/node-metrics", "Evict security/runtime-sensor"]));
    expect(evicted.join()).not.toContain("network-agent");
    await picture("taint", dialog, card(page, "What happens to pods"));

    await button(dialog, "Back to editor").click();
    page.once("dialog", (question) => question.accept());
    await button(dialog, "Cancel").click();
    await expect(dialog).toBeHidden();
    expect((await sandbox.request("/api/v1/nodes/worker-05")).spec.taints).toBeUndefined();
  });

  await test.step("Watch a guard stop a harmful agent", async () => {
    const uids = async () => (await podsOf("security")).map(({ metadata }) => metadata.uid);
    const before = await uids();
    await openPage(page, "DaemonSets");
    await link(page, "runtime-sensor").click();
    await button(page, "Set image").click();
    await field(dialog, "Image of sensor").fill(HARMFUL_IMAGE);
    await button(dialog, "Review plan").click();
    await expect(dialog).toContainText("20 pods will be replaced, in guarded waves.");
    await button(dialog, "Update DaemonSet").click();

    await expect(card(page, "Guard")).toContainText(/The last good template is back.*Other pods broke on updated nodes/);
    const [signal, onUpdated] = (await cells(page, "Updated nodes compared with the others"))[0];
    expect([signal, onUpdated]).toEqual(["Other pods stopped being ready", expect.stringMatching(/^[1-9]\d* of/)]);
    await untilReadyPods("security", 20);
    await untilReadyPods("monitoring", 24);
    await untilReadyPods("shop", 27);
    expect(new Set((await podsOf("security")).map(({ spec }) => spec.containers[0].image))).toEqual(new Set([GOOD_IMAGE]));
    expect((await uids()).filter((uid) => !before.includes(uid)), "only the canary's pod was replaced").toHaveLength(1);
    await picture("guard", card(page, "Guard"), page.getByRole("table", { name: "Updated nodes compared with the others" }));

    await link(page.getByRole("navigation", { name: "Sections" }), "Timeline").click();
    await expect(page.getByRole("table", { name: "Timeline" })).toContainText("The guard stopped revision 2.");
  });
});
