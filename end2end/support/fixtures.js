import { test as base, expect } from "@playwright/test";

import { startConsole, startSandbox } from "./processes.js";

export { expect };

/** An EKS name, so that every test shows that its slash and colons survive in addresses. */
export const CONTEXT = "arn:aws:eks:eu-west-1:1234:cluster/test";
export const CLUSTER = `/clusters/${encodeURIComponent(CONTEXT)}`;
export const LIST = `${CLUSTER}/daemonsets`;
export const WORKERS = 6;

let namespaces = 0;

export const test = base.extend({
  /** Further flags for the sandbox. */
  sandboxFlags: [[], { scope: "worker", option: true }],
  /** The folders to look in first for the control plane's programs. */
  controlPlane: [[], { scope: "worker", option: true }],
  sandbox: [
    async ({ sandboxFlags, controlPlane }, use) => {
      const usual = [`--workers=${WORKERS}`, "--gpu-nodes=1", "--start-delay=600", `--context=${CONTEXT}`];
      const sandbox = await startSandbox([...usual, ...sandboxFlags], "debug", { PATH: [...controlPlane, process.env.PATH].join(":") });
      await use(sandbox);
      await sandbox.stop();
    },
    { scope: "worker", timeout: 240_000 },
  ],
  consoleOptions: [{}, { scope: "worker", option: true }],
  server: [
    async ({ sandbox, consoleOptions }, use) => {
      const server = await startConsole(sandbox.kubeconfig, consoleOptions);
      await untilReady(server);
      await use(server);
      await server.stop();
    },
    { scope: "worker", timeout: 120_000 },
  ],
  baseURL: ({ server }, use) => use(server.origin),
  /** A namespace of the test's own. */
  namespace: async ({ sandbox }, use) => {
    const name = `test-${++namespaces}`;
    await sandbox.request("/api/v1/namespaces", { metadata: { name } });
    await expect(() => sandbox.request(`/api/v1/namespaces/${name}/serviceaccounts/default`)).toPass({ intervals: [20, 50, 100], timeout: 60_000 });
    await use(name);
  },
  kubectl: ({ sandbox, namespace }, use) => use((line, input) => sandbox.kubectl(`-n ${namespace} ${line}`, input)),
  /** Browser errors that the test provokes. Any other fails it, a breach of the content security policy included. */
  expectedErrors: ({}, use) => use([]),
  /** The page is blank, and signed in to `server`. */
  page: async ({ page, server, expectedErrors }, use) => {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    if (server.link) await page.request.get(server.link, { maxRedirects: 0 });
    await use(page);
    expect(errors.filter((error) => !expectedErrors.some((pattern) => pattern.test(error)))).toEqual([]);
  },
});

export function untilReady(server, timeout = 120_000) {
  return expect.poll(async () => (await fetch(`${server.origin}/readyz`)).status, { intervals: [50], timeout }).toBe(200);
}

export async function visit(page, address) {
  await page.goto(address);
  await page.locator("html[data-interactive]").waitFor();
}

/** The image is on line 13, and `extra` follows it. */
export function daemonSet(name, { image = "agent:1", labels = "{}", extra = "" } = {}) {
  return `apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: ${name}
  labels: ${labels}
spec:
  selector: {matchLabels: {app: ${name}}}
  template:
    metadata: {labels: {app: ${name}}}
    spec:
      containers:
        - name: main
          image: ${image}
${extra}`;
}

export async function rollOut(kubectl, name, options) {
  await kubectl("apply -f -", daemonSet(name, options));
  await kubectl(`rollout status daemonset/${name} --timeout=120s`);
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const link = (page, name) => page.getByRole("link", { name, exact: true });
export const editor = (page) => page.getByRole("textbox", { name: "Manifest" });
export const legend = (page) => page.getByRole("navigation", { name: "Nodes by state" });

/** Waits for the editor's first text, then replaces it as a paste would. */
export async function typeManifest(page, text) {
  await expect(editor(page)).toContainText("apiVersion");
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** The whole text, by the Copy button: CodeMirror draws only the lines in view. */
export async function copyManifest(page) {
  await expect(editor(page)).toContainText(/\w/);
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.getByRole("button", { name: /^Cop(y YAML|ied)$/ }).click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).not.toBe("");
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Types over the value on the editor's first line that reads `key: value`. */
export async function retype(page, key, value, next) {
  await editor(page).locator(".cm-line", { hasText: `${key}: ${value}` }).first().click();
  await page.keyboard.press("End");
  for (let left = value.length; left > 0; left--) await page.keyboard.press("Backspace");
  await page.keyboard.type(next);
}

/** The text of each cell of a table's body, without the checkboxes. */
export function cells(page, name) {
  const rows = page.getByRole("table", { name }).locator("tbody tr");
  return rows.evaluateAll((found) => found.map((row) => [...row.cells].filter((cell) => !cell.querySelector("input")).map((cell) => cell.textContent.trim())));
}
