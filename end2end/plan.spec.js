import { writeFile } from "node:fs/promises";

import { CONTEXT, WORKERS, daemonSet, expect, rollOut, test } from "./support/fixtures.js";
import { ROLLCALL, run } from "./support/processes.js";

const plan = (sandbox, args, input) => run(ROLLCALL, ["plan", "--kubeconfig", sandbox.kubeconfig, ...args], { input });

test("rollcall plan prints each object's action and changes nothing", async ({ sandbox, namespace, kubectl }) => {
  await kubectl("apply -f -", `${daemonSet("same")}---\n${daemonSet("moved")}`);
  const file = test.info().outputPath("windows.yaml");
  const text = [daemonSet("same"), daemonSet("moved", { image: "agent:2" }), daemonSet("new", { extra: "          image: agent:3\n" })].join("---\n");
  await writeFile(file, `\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");

  const { code, stdout } = await plan(sandbox, ["-f", file, "-n", namespace, "-o", "json", "--context", CONTEXT]);
  const { objects, warnings } = JSON.parse(stdout);
  expect(code).toBe(0);
  expect(objects.map(({ action, object }) => [action, object.metadata.namespace, object.spec.template.spec.containers[0].image])).toEqual([
    ["unchanged", namespace, "agent:1"],
    ["update", namespace, "agent:2"],
    ["create", namespace, "agent:3"],
  ]);
  expect(objects[2].object.spec.updateStrategy.type).toBe("RollingUpdate");
  expect(warnings).toEqual([{ code: "duplicate-key", message: expect.stringContaining("windows.yaml:42:11: Duplicate key") }]);

  expect((await plan(sandbox, ["-f", "-", "-n", namespace], text)).stdout).toMatch(/- +image: agent:1\n\+ +image: agent:2/);
  expect(await kubectl("get daemonsets -o jsonpath={.items[*].spec.template.spec.containers[0].image}")).toBe("agent:1 agent:1");
});

test("rollcall plan refuses with the cause and the place", async ({ sandbox }) => {
  for (const [args, input, message] of [
    [["-f", "-"], daemonSet("agent", { extra: "          imagee: a" }), "<stdin>:14:11: DaemonSet default/agent: Unknown field"],
    [["-f", "-"], 'apiVersion: v1\nkind: "\\e[2J"\nmetadata: {name: a}', "no kind \\u{1b}[2J in v1"],
    [["-f", "/dev/zero"], "", "larger than the limit of 4 MiB"],
    [["-f", "missing.yaml"], "", "cannot read missing.yaml"],
    [["-f", "-", "--context", "other"], daemonSet("agent"), `no context "other" (it has: ${CONTEXT})`],
  ]) {
    expect(await plan(sandbox, [...args, "-o", "json"], input)).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(message) });
  }
});

test("rollcall plan escapes controls and marks that reorder text", async ({ sandbox, namespace }) => {
  const data = { line: "a\u202eb\u009b2J\u2066", lines: "first\n\tc\u202ed\n" };
  const text = JSON.stringify({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "odd" }, data });
  const [plain, json] = await Promise.all(["text", "json"].map((format) => plan(sandbox, ["-f", "-", "-n", namespace, "-o", format], text)));
  expect(plain.stdout).toMatch(/a\\u\{?202e/i);
  expect(plain.stdout + json.stdout).not.toMatch(/[\u202e\u009b\u2066]/);
  expect(JSON.parse(json.stdout).objects[0].object.data).toEqual(data);
});

test("rollcall plan names the pods that come and go", async ({ sandbox, namespace, kubectl }) => {
  await rollOut(kubectl, "agent", { extra: "      nodeName: worker-1" });
  const moved = daemonSet("agent", { extra: "      nodeSelector: {kubernetes.io/hostname: worker-2}" });
  const { pods } = JSON.parse((await plan(sandbox, ["-f", "-", "-n", namespace, "-o", "json"], moved)).stdout);
  expect(pods).toMatchObject([
    { namespace, workload: "agent", node: "worker-1", effect: "remove", reason: "the selector needs label kubernetes.io/hostname=worker-2" },
    { namespace, workload: "agent", node: "worker-2", effect: "start", pod: null },
  ]);
  expect((await plan(sandbox, ["-f", "-", "-n", namespace], moved)).stdout).toContain(`Start ${namespace}/agent on worker-2`);
});

test("rollcall explain gives a verdict on every node", async ({ sandbox, namespace, kubectl }) => {
  const explain = (...args) => run(ROLLCALL, ["explain", "--kubeconfig", sandbox.kubeconfig, "-n", namespace, ...args]);
  await rollOut(kubectl, "agent");
  const { nodes } = JSON.parse((await explain("agent", "-o", "json")).stdout);
  expect(nodes.map(({ verdict }) => verdict)).toEqual(["tainted", "tainted", ...Array(WORKERS).fill("running")]);
  expect((await explain("agent")).stdout).toContain("1 node: taint nvidia.com/gpu=true:NoSchedule is not tolerated\n  nodes: gpu-1\n  fix: Tolerate");
  expect(await explain("absent")).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(`${namespace}/absent`) });
});
