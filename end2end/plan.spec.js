import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

import { CONTEXT, WORKERS, daemonSet, expect, rollOut, test } from "./support/fixtures.js";
import { ROLLCALL, run } from "./support/processes.js";
import { startRelay } from "./support/relay.js";

const plan = (sandbox, args, input) => run(ROLLCALL, ["plan", "--kubeconfig", sandbox.kubeconfig, ...args], { input });

const configMap = (name, extra = "") => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\n${extra}`;

/** Returns the folder that holds the files. */
async function writeFiles(files) {
  const folder = test.info().outputPath("files");
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
  return folder;
}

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

test("rollcall plan takes several files and folders, and names the file and the line", async ({ sandbox, namespace }) => {
  const folder = await writeFiles({
    "b.yml": configMap("b", "data:\n  key: one\n  key: two"),
    "a.json": JSON.stringify({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" } }),
    "empty.yaml": "# Nothing yet\r\n",
    "README.md": "Not a manifest",
    "inner/c.yaml": configMap("c"),
    "notes/README.md": "Not a manifest",
  });
  const planFiles = (input, ...args) => plan(sandbox, ["-n", namespace, "-o", "json", ...args], input);
  const names = ({ stdout }) => JSON.parse(stdout).objects.map(({ object }) => object.metadata.name);

  const both = await planFiles(configMap("first"), "-f", "-", "-f", folder);
  expect(names(both)).toEqual(["first", "a", "b"]);
  expect(JSON.parse(both.stdout).warnings[0].message).toMatch(/b\.yml:6:3: Duplicate key .* at line 5\./);
  expect(names(await planFiles("", "-R", "-f", folder))).toEqual(["a", "b", "c"]);

  for (const [input, message] of [
    [configMap("b"), `<stdin>:3:12: ConfigMap b: The same object is already defined at ${folder}/b.yml:1.`],
    [configMap("d", "data: {build: 0270815}"), `<stdin>:4:8: ConfigMap ${namespace}/d: The field data.build must be text.`],
    [configMap("d", "data:\u00a0\n  a: b"), "<stdin>:4:6: This is a no-break space (U+00A0)"],
    [configMap("d", "data: {a: b"), /<stdin>:\d:\d+: YAML syntax error/],
  ]) {
    const { code, stderr } = await planFiles(input, "-f", folder, "-f", "-", "-f", join(folder, "inner"));
    expect([code, stderr]).toEqual([1, typeof message === "string" ? expect.stringContaining(message) : expect.stringMatching(message)]);
  }
  expect(await planFiles("", "-f", join(folder, "notes"))).toMatchObject({ code: 1, stderr: expect.stringContaining("has no .yaml") });
});

test("rollcall plan groups like pods, and fails on the words that it is given", async ({ sandbox, namespace }) => {
  const planAgent = (...args) => plan(sandbox, ["-f", "-", "-n", namespace, ...args], daemonSet("agent", { extra: "          image: agent:2" }));
  const starts = ({ stdout }) => stdout.split("\n").filter((line) => line.startsWith("Start"));
  expect(starts(await planAgent())).toEqual([expect.stringContaining(`Start ${namespace}/agent, ${WORKERS} pods (worker-1, worker-2, worker-3, worker-4, worker-5 and 1 more)`)]);
  expect(starts(await planAgent("--all-pods"))).toHaveLength(WORKERS);

  expect(await planAgent("--fail-on", "evict,remove,delete,no-forecast")).toMatchObject({ code: 0, stderr: "" });
  const failed = await planAgent("--fail-on", "evict,start", "--fail-on", "duplicate-key", "-o", "json");
  expect(failed).toMatchObject({ code: 3, stderr: "The check fails on: start, duplicate-key\n" });
  expect(JSON.parse(failed.stdout).pods).toHaveLength(WORKERS);
  expect(await planAgent("--fail-on", "evicted")).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining("no-matching-node") });
});

test("rollcall plan keeps a Secret's values out of a comment, and out of masked JSON", async ({ sandbox, namespace, kubectl }) => {
  const secret = (name, value) => `apiVersion: v1\nkind: Secret\nmetadata: {name: ${name}}\nstringData: {password: ${value}}\n---\n`;
  await kubectl("apply -f -", secret("changed", "hunter-old") + secret("same", "hunter-same"));
  const text = secret("changed", "hunter-new") + secret("same", "hunter-same") + secret("new", "hunter-first");
  const values = new RegExp(`hunter|${btoa("hunter")}`);
  const planSecrets = async (input, ...args) => (await plan(sandbox, ["-f", "-", "-n", namespace, ...args], input)).stdout;
  expect(await planSecrets(text, "-o", "json")).toMatch(values);
  for (const args of [["-o", "json", "--mask-secrets"], ["-o", "markdown"], []]) {
    const output = await planSecrets(text, ...args);
    expect(output).toMatch(/password"?: "?••••••/);
    expect(output).not.toMatch(values);
  }
  const refusal = await planSecrets(secret("bad", "!!int hunter"), "-o", "markdown");
  expect(refusal).toContain("The change was refused");
  expect(refusal).not.toMatch(values);
});

test("a comment keeps a manifest's text as text, and is bounded", async ({ sandbox, namespace }) => {
  const markup = "</details> <img src=x> @team #1 [a](https://a.example) www.a.example **b** `c` ``` | \\";
  const key = JSON.stringify(markup);
  const odd = `apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {name: "<b>@team**"}\nrules: [{verbs: [get], apiGroups: [""], resources: [pods]}]\n---\n`;
  const fences = configMap("fences", `data:\n  text: ${JSON.stringify(`\`\`\`\n\`\`\`\`\n${markup}\n`)}\nbinaryData: {<<: {${key}: a, ${key}: b}, ${key}: null}\n`);
  const comment = async (text) => (await plan(sandbox, ["-f", "-", "-n", namespace, "-o", "markdown"], text)).stdout;

  const marked = await comment(odd + fences);
  expect(marked).toContain("Duplicate key");
  const outsideCode = marked.replace(/^(`{3,})diff\n[^]*?^ {0,3}\1`*$/gm, "").replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
  expect(outsideCode.match(/<.*?>/g)).toEqual(["<details>", "<summary>", "</summary>", "</details>"]);
  expect(outsideCode).not.toMatch(/@team|#1|a\.example|\*\*b|[`|\\]/);

  const long = `data:\n  text: |\n${`    ${"é".repeat(600)}\n`.repeat(20)}  a: b\n  a: b\n---\n`;
  const large = await comment(Array.from({ length: 100 }, (_, number) => configMap(`config-${number}`, long)).join(""));
  expect(large).toMatch(/Create 100[^]*… and 75 more[^]*<\/details>\n$/);
  expect(Buffer.byteLength(large)).toBeLessThan(65_536);
});

test("the documented rights plan a Helm upgrade, with the worst news first", async ({ sandbox, namespace, kubectl }) => {
  const page = await readFile(join(import.meta.dirname, "../docs/pull-requests.md"), "utf8");
  await kubectl("apply -f -", page.match(/```yaml\n([^]*?)```/)[1].replaceAll("logging", namespace));
  const config = JSON.parse(await readFile(sandbox.kubeconfig, "utf8"));
  config.users[0].user.token = await kubectl("create token rollcall-plan");
  const service = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {ports: [{port: 80}]}\n";
  const onNode = (node) => daemonSet("agent", { extra: `      nodeSelector: {kubernetes.io/hostname: ${node}}\n` });
  const folder = await writeFiles({
    kubeconfig: JSON.stringify(config),
    "chart/Chart.yaml": "{apiVersion: v2, name: agent, version: 1.0.0}",
    "chart/templates/all.yaml": `{{ if .Release.IsUpgrade }}\n${onNode("worker-2")}{{ else }}\n${onNode("worker-1")}---\n${service}{{ end }}`,
  });
  const helm = (...args) => run("helm", [...args, "agent", join(folder, "chart"), "-n", namespace], { env: { ...sandbox.env, HOME: folder } });
  expect(await helm("install")).toMatchObject({ code: 0 });
  await kubectl("rollout status daemonset/agent --timeout=120s");
  const rendered = (await helm("template", "--is-upgrade")).stdout;
  const planChart = (...args) => plan({ kubeconfig: join(folder, "kubeconfig") }, ["-f", "-", "-n", namespace, ...args], rendered);

  const { objects, warnings } = JSON.parse((await planChart("--helm-release", "agent", "-o", "json")).stdout);
  expect(objects.map(({ action, object }) => [action, object.kind])).toEqual([["update", "DaemonSet"], ["delete", "Service"]]);
  expect(warnings).toEqual([]);
  const { code, stdout } = await planChart("--helm-release", "agent", "-o", "markdown", "--fail-on", "delete");
  expect(code).toBe(3);
  expect(stdout).toMatch(/fails on: delete[^]*- Remove .* on worker-1[^]*- Delete Service[^]*- Start .* on worker-2[^]*<details>[^]*\n\+ +kubernetes.io\/hostname: worker-2/);
  expect((await planChart()).stdout).toContain("Add --helm-release agent");
});

test("rollcall explain gives a verdict on every node", async ({ sandbox, namespace, kubectl }) => {
  const explain = (...args) => run(ROLLCALL, ["explain", "--kubeconfig", sandbox.kubeconfig, "-n", namespace, ...args]);
  await rollOut(kubectl, "agent");
  const { nodes } = JSON.parse((await explain("agent", "-o", "json")).stdout);
  expect(nodes.map(({ verdict }) => verdict)).toEqual(["tainted", "tainted", ...Array(WORKERS).fill("running")]);
  expect((await explain("agent")).stdout).toContain("1 node: taint nvidia.com/gpu=true:NoSchedule is not tolerated\n  nodes: gpu-1\n  fix: Tolerate");
  expect(await explain("absent")).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(`${namespace}/absent`) });
});

test("explaining a healthy DaemonSet lists no pods but its own, and no events", async ({ sandbox, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  const relay = await startRelay(sandbox, test.info().outputPath());
  const listed = new Set();
  relay.fault = ({ url }) => {
    const { pathname, searchParams } = new URL(url, "http://127.0.0.1");
    if (/\/(pods|events)$/.test(pathname)) listed.add(`${pathname} ${searchParams.get("labelSelector")}`);
  };
  const { code } = await run(ROLLCALL, ["explain", "agent", "--kubeconfig", relay.kubeconfig, "-n", namespace]);
  await relay.stop();
  expect([code, [...listed]]).toEqual([0, ["/api/v1/pods app=agent"]]);
});
