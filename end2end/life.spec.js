import { LIST, WORKERS, button, cells, daemonSet, expect, legend, link, retype, rollOut, test, typeManifest, visit } from "./support/fixtures.js";
import { cellAt, drawnColours, recordSweep } from "./support/grid.js";

test("a DaemonSet is created, updated, read and deleted", async ({ page, namespace, kubectl }) => {
  await visit(page, LIST);
  const pods = async (path) => (await kubectl(`get pods -o jsonpath={.items[*]${path}}`)).split(" ").filter(Boolean).sort();
  const workers = (await kubectl("get nodes -l node-role.kubernetes.io/worker -o name")).replaceAll("node/", "").split("\n");

  await test.step("create", async () => {
    await expect(page.getByText("Simulated nodes")).toBeVisible();
    await link(page, "Create from YAML").click();
    await page.getByLabel("Default namespace").fill(namespace);
    await typeManifest(page, daemonSet("agent"));
    await button(page, "Review plan").click();
    await expect(page.locator("ins")).toContainText("image: agent:1");
    await expect(page.getByRole("region", { name: "The same with kubectl" })).toContainText("apply -f -");
    expect(await kubectl("get daemonsets -o name")).toBe("");
    await button(page, "Create DaemonSet").click();
    await expect(page).toHaveURL(`${LIST}/${namespace}/agent`);
  });

  await test.step("see it ready on every eligible node", async () => {
    await expect(legend(page)).toContainText(`Updated and available ${WORKERS}No pod 2`);
    await expect(page.getByText("Healthy")).toBeVisible();
    expect(await pods(".spec.nodeName")).toEqual(workers);
    await expect.poll(async () => (await cells(page, "Pods by node")).filter((row) => row[1] === "Updated and available").map((row) => row[0])).toEqual(workers);
  });

  await test.step("change the image and watch the rollout", async () => {
    await link(page, "Edit YAML").click();
    await retype(page, "image", "agent:1", "agent:2");
    await button(page, "Review plan").click();
    await expect(page.locator("del")).toHaveText(/^- +image: agent:1\s*$/);
    await expect(page.locator("ins")).toHaveText(/^\+ +image: agent:2\s*$/);
    await expect(page.getByText(`${WORKERS} pods will be replaced.`)).toBeVisible();
    await button(page, "Update DaemonSet").click();
    await expect(page.getByText("Rolling out")).toBeVisible();
    await expect(page.getByText("Healthy")).toBeVisible();
    await expect(legend(page)).toContainText(`old revision 0Waiting for minReadySeconds 0Updated and available ${WORKERS}`);
    expect(await pods(".spec.containers[0].image")).toEqual(Array(WORKERS).fill("agent:2"));
  });

  await test.step("follow a log", async () => {
    const [pod] = await pods(".metadata.name");
    await link(page, `Logs of ${pod}`).click();
    const lines = page.getByRole("log").locator("p > span");
    await expect(lines.first()).toContainText("image=agent:2");
    await expect(lines.nth((await lines.count()) + 1)).toBeVisible();
    const shown = (await lines.allTextContents()).map((line) => line.trim());
    expect((await kubectl(`logs ${pod}`)).split("\n").slice(0, shown.length)).toEqual(shown);
    await link(page, "agent").click();
  });

  await test.step("delete", async () => {
    await button(page, "Delete DaemonSet").click();
    const dialog = page.getByRole("dialog");
    await expect(dialog).toContainText(`${WORKERS} pods will be deleted.`);
    await expect(button(dialog, "Delete DaemonSet")).toBeDisabled();
    await dialog.getByLabel("Type “agent” to confirm").fill("agent");
    await button(dialog, "Delete DaemonSet").click();
    await expect(page).toHaveURL(LIST);
    expect(await kubectl("get daemonsets -o name")).toBe("");
    await expect.poll(() => pods(".metadata.name")).toEqual([]);
  });
});

test("a rollout started with kubectl sweeps across the grid", async ({ page, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  await visit(page, `${LIST}/${namespace}/agent`);
  await expect(legend(page)).toContainText(`Updated and available ${WORKERS}`);
  const sweep = await recordSweep(page);
  await kubectl("set image daemonset/agent main=agent:2");
  await kubectl("rollout status daemonset/agent --timeout=120s");
  await expect(legend(page)).toContainText(`old revision 0Waiting for minReadySeconds 0Updated and available ${WORKERS}`);

  const { ready, mostDown, written, inPlace } = await sweep.evaluate((seen) => ({ ...seen, ready: [...seen.ready], written: [...seen.written].sort(), inPlace: seen.inPlace() }));
  expect(ready.filter((count) => count > 0 && count < WORKERS).length).toBeGreaterThan(1);
  expect({ mostDown, inPlace }).toEqual({ mostDown: 1, inPlace: true });
  expect(written, "nothing is styled again").toEqual(["aria-label", "data-cells"]);

  await link(page, "YAML").click();
  await expect(page.getByRole("textbox", { name: "YAML" })).toContainText("image: agent:2");
  await kubectl("set image daemonset/agent main=agent:unpullable");
  await expect(page.getByRole("textbox", { name: "YAML" })).toContainText("image: agent:unpullable");
  await expect(page.getByText("Pods failing")).toBeVisible();
  await link(page, "Events").click();
  await expect(page.getByRole("row", { name: /Failed to pull image "agent:unpullable"/ })).toBeVisible();
  await expect(page.getByRole("row", { name: /SuccessfulDelete DaemonSet\/agent/ }).first()).toBeVisible();
});

test("a cell names its node and finds it in the table", async ({ page, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  await visit(page, `${LIST}/${namespace}/agent?revision=7`);
  await page.setViewportSize({ width: 1280, height: 500 });
  await page.getByLabel("Group by").selectOption("node.kubernetes.io/instance-type");
  const block = page.getByRole("img", { name: `large: Updated and available ${WORKERS}` });
  await block.hover(cellAt(2));
  await expect(page.getByRole("region", { name: "Nodes" })).toContainText("worker-3");
  await block.click(cellAt(2));
  await expect.poll(async () => (await cells(page, "Pods by node")).map((row) => row[0])).toEqual(["worker-3"]);
  await expect(page.getByRole("table", { name: "Pods by node" }).getByRole("link", { name: "worker-3", exact: true })).toBeInViewport();

  await legend(page).getByRole("link", { name: "No pod" }).click();
  await expect.poll(() => cells(page, "Pods by node")).toEqual([
    ["control-plane-1", "No pod", "taint node-role.kubernetes.io/control-plane:NoSchedule is not tolerated"],
    ["gpu-1", "No pod", "taint nvidia.com/gpu=true:NoSchedule is not tolerated"],
  ]);
});

test("the grid draws each node in its legend's colour, through a change of state, of width and of screen", async ({ page, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  await visit(page, `${LIST}/${namespace}/agent?group=node.kubernetes.io/instance-type`);
  const block = page.getByRole("img", { name: /^large:/ });
  const green = await legend(page).locator("i.ok").evaluate((swatch) => getComputedStyle(swatch).backgroundColor);
  await expect.poll(() => drawnColours(block)).toEqual(Array(WORKERS).fill(green));

  await kubectl("set image daemonset/agent main=agent:unpullable");
  const red = await legend(page).locator("i.fail").evaluate((swatch) => getComputedStyle(swatch).backgroundColor);
  const failing = async () => (await drawnColours(block)).filter((colour) => colour === red).length;
  await expect.poll(failing).toBe(1);
  const colours = await drawnColours(block);
  expect([colours.length, colours.includes(green)]).toEqual([WORKERS, false]);

  await page.setViewportSize({ width: 260, height: 900 });
  await expect.poll(() => block.locator("canvas").evaluate(({ width, height }) => [width < 220, height])).toEqual([true, 69]);
  expect(await drawnColours(block)).toEqual(colours);

  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Emulation.setDeviceMetricsOverride", { width: 260, height: 900, deviceScaleFactor: 2, mobile: false });
  // An emulated screen does not make Chromium look at its media queries again, and this does.
  await devTools.send("Emulation.setEmulatedMedia", { media: "screen" });
  await expect.poll(() => block.locator("canvas").evaluate(({ height }) => height)).toBe(2 * 69);
});

test("orphaning keeps the pods, and cancelling keeps everything", async ({ page, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  await visit(page, `${LIST}/${namespace}/agent`);
  const dialog = page.getByRole("dialog");
  await button(page, "Delete DaemonSet").click();
  await dialog.getByRole("radio", { name: "Foreground" }).check();
  await expect(dialog).toContainText("--cascade=foreground");
  await page.keyboard.press("Escape");
  await expect(dialog).toBeHidden();

  await button(page, "Delete DaemonSet").click();
  await dialog.getByRole("radio", { name: "Orphan" }).check();
  await expect(dialog).toContainText(`No pod is deleted: ${WORKERS} keep running`);
  await button(dialog, "Delete DaemonSet").click();
  await expect(page).toHaveURL(LIST);
  await kubectl("wait --for=delete daemonset/agent --timeout=60s");
  const left = JSON.parse(await kubectl("get pods -o json")).items.map(({ metadata }) => metadata.ownerReferences ?? metadata.deletionTimestamp);
  expect(left).toEqual(Array(WORKERS).fill(undefined));
});
