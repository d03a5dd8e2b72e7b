// The limits on bytes. No control plane here can hold these fleets for a test, so they are replayed.

import { expect, test } from "@playwright/test";

import { button, link } from "./support/fixtures.js";
import { onReplay } from "./support/replay.js";
import { PAGES, openFresh, weigh } from "./support/weigh.js";

test("a first page has at most 500 kB of code and 160 kB of data, and half as much more with ten times the nodes", async ({ browser }) => {
  const weighAll = async ({ server }) => {
    const all = {};
    for (const [name, path] of Object.entries(PAGES)) all[name] = await weigh(browser, server, path);
    return all;
  };
  // Each node has two pods, so that the server starts quickly. `make bench` weighs the pages with 30 on each.
  const [small, large] = [await onReplay(500, weighAll, 2), await onReplay(5000, weighAll, 2)];
  for (const [name, { code, data }] of Object.entries(large)) {
    expect([code > 100, data > 10], `${name} was weighed`).toEqual([true, true]);
    expect(code, name).toBeLessThanOrEqual(500);
    expect(data, name).toBeLessThanOrEqual(Math.min(160, 1.5 * small[name].data));
  }
});

test("code is kept for good, and the part that comes later is asked for again after a failure", ({ browser }) =>
  onReplay(20, async ({ server }) => {
    const page = await openFresh(browser, server, PAGES["one DaemonSet"]);
    await page.route("**/split_*.wasm", (route) => route.abort());
    await link(page, "History").click();
    await expect(page.getByText("This part of the console could not be loaded")).toBeVisible();
    await page.unrouteAll();
    const [answer] = await Promise.all([page.waitForResponse("**/split_*.wasm"), button(page, "Try again").click()]);
    await expect(page.getByText("registry.example/team/agent-0").first()).toBeVisible();
    expect(answer.headers()["cache-control"]).toContain("immutable");
    expect((await fetch(answer.url().replace(/assets\/\w+/, "assets/another"))).status).toBe(404);
    await page.close();
  }));
