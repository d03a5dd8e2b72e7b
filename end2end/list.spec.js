import { LIST, cells, daemonSet, expect, link, rollOut, test, visit } from "./support/fixtures.js";

const NOWHERE = "      nodeSelector: {hardware: none}\n";
const names = async (page) => (await cells(page, "DaemonSets")).map(([name]) => name);

test("counts equal kubectl's", async ({ page, namespace, kubectl }) => {
  await visit(page, `${LIST}?namespace=${namespace}`);
  await expect(page.getByText("Nothing matches these filters")).toBeVisible();
  await rollOut(kubectl, "everywhere", { extra: "      tolerations: [{operator: Exists}]" });
  await rollOut(kubectl, "nowhere", { extra: NOWHERE });
  await rollOut(kubectl, "stuck");
  await kubectl("set image daemonset/stuck main=agent:crash");

  await expect(async () => {
    const expected = (await kubectl("get daemonsets --no-headers")).split("\n").map((line) => line.split(/ +/).slice(0, 6));
    const rows = await cells(page, "DaemonSets");
    expect(rows.map((row) => [row[0], ...row.slice(3, 8)])).toEqual(expected);
    expect(rows.map((row) => row[2])).toEqual(["Healthy", "No matching nodes", "Pods failing"]);
  }).toPass({ timeout: 60_000 });
});

test("filters, sort and page work and are in the address", async ({ page, namespace, kubectl }) => {
  await visit(page, LIST);
  const all = Array.from({ length: 60 }, (_, index) => `agent-${String(index).padStart(2, "0")}`);
  const manifest = (name, index) => daemonSet(name, { image: `image-${index}:1`, labels: `{tier: t${index % 20}}`, extra: NOWHERE });
  await kubectl("create -f -", all.map(manifest).join("---\n"));

  await page.getByLabel("Namespace").selectOption(namespace);
  await expect(page.getByText("1–50 of 60")).toBeVisible();
  await link(page, "Next").click();
  await expect.poll(() => names(page)).toEqual(all.slice(50));
  await link(page, "Name").click();
  await expect.poll(() => names(page)).toEqual(all.slice(10).reverse());

  await page.getByLabel("Label selector").pressSequentially("tier in (t1");
  await expect(page.getByText("“tier in (t1” is not a label requirement")).toBeVisible();
  await page.keyboard.type(",t2)");
  await page.getByRole("searchbox", { name: "Search" }).pressSequentially("IMAGE-2");
  const found = ["agent-22", "agent-21", "agent-02"];
  await expect.poll(() => names(page)).toEqual(found);

  await visit(page, page.url());
  expect(await names(page)).toEqual(found);
  await expect(page.getByLabel("Label selector")).toHaveValue("tier in (t1,t2)");

  await page.getByRole("searchbox", { name: "Search" }).fill("100% </script><b>&x=1");
  await expect(page).toHaveURL(/search=100/);
  await visit(page, page.url());
  await expect(page.getByRole("searchbox", { name: "Search" })).toHaveValue("100% </script><b>&x=1");
  await link(page, "Clear filters").click();
  await expect(page.getByLabel("Label selector")).toHaveValue("");
  await expect(page.getByLabel("Namespace")).toHaveValue("");
  await kubectl("delete daemonsets --all --wait=false");
});

test("rows are in the server's HTML", async ({ browser, server, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  const page = await browser.newPage({ javaScriptEnabled: false });
  await page.goto(server.link);
  await page.goto(`${server.origin}${LIST}?namespace=${namespace}`);
  await link(page, "agent").click();
  await expect(page.getByRole("row", { name: /^worker-1 .*agent-/ })).toBeVisible();
  await expect(page.getByRole("navigation", { name: "Nodes by state" })).toContainText("Updated and available 6No pod 2");
  await page.close();
});

test("what does not exist says so", async ({ page, namespace, kubectl, expectedErrors }) => {
  await visit(page, `${LIST}/${namespace}/later`);
  await expect(page.getByText("The object does not exist, or it has been deleted.")).toHaveCount(1);
  await kubectl("apply -f -", daemonSet("later", { extra: NOWHERE }));
  await expect(page.getByText("No matching nodes")).toBeVisible();

  await visit(page, "/clusters/another/daemonsets");
  await expect(page.getByText("does not serve a context named “another”")).toBeVisible();
  expectedErrors.push(/404/);
  expect((await page.goto("/nothing")).status()).toBe(404);
  await link(page, "Go to DaemonSets").click();
  await expect(page).toHaveURL(LIST);
});
