import { globSync, readFileSync } from "node:fs";

import { parse } from "@fluent/syntax";
import { expect, test } from "@playwright/test";

const root = `${import.meta.dirname}/..`;
const read = (path) => readFileSync(`${root}/${path}`, "utf8");
const kebab = (name) => name.replace(/(?<=.)[A-Z]/g, "-$&").toLowerCase();

/** Each message's variables, by its key. */
function messages(language) {
  const entries = parse(["", "lazy/", "cli/"].map((folder) => read(`locales/${folder}${language}.ftl`)).join("\n"), { withSpans: false }).body;
  expect(entries.filter(({ type }) => type === "Junk")).toEqual([]);
  const variables = (message) => [...JSON.stringify(message).matchAll(/"VariableReference","id":\{[^}]*"name":"(\w+)"/g)].map((found) => found[1]);
  return new Map(entries.filter(({ type }) => type === "Message").map((message) => [message.id.name, new Set(variables(message))]));
}

/** The keys that `describe(prefix, variant)` can ask for. */
function variants(file, name, prefix) {
  const body = read(`crates/model/src/${file}`).split(`pub enum ${name} {`)[1].split("\n}")[0];
  return [...body.matchAll(/^ {4}([A-Z]\w*)/gm)].map((found) => `${prefix}-${kebab(found[1])}`);
}

const describedKeys = () => [
  ...variants("api/problem.rs", "Problem", "problem"),
  ...variants("api/warning.rs", "Warning", "warning"),
  ...variants("editor/form/check.rs", "InputError", "flaw"),
  ...[...read("crates/model/src/editor/template/mod.rs").matchAll(/\("([\w-]+)", include_str/g)].flatMap(([, key]) => [`template-${key}`, `template-${key}-help`]),
  ...variants("change/plan.rs", "Action", "action"),
  ...variants("change/plan.rs", "Action", "done"),
  ...variants("change/plan.rs", "Impact", "impact"),
  ...variants("object/workload.rs", "Strategy", "strategy"),
  ...variants("view/list.rs", "Column", "column"),
  ...variants("view/state.rs", "Health", "health"),
  ...variants("view/state.rs", "NodeState", "node"),
  ...variants("scheduling/verdict.rs", "Reason", "reason"),
  ...variants("change/fix/mod.rs", "Fix", "fix"),
  ...variants("view/explain.rs", "NodeVerdict", "standing"),
  ...variants("change/forecast/report.rs", "Effect", "effect"),
  ...variants("controller/drain.rs", "EvictionVerdict", "fate"),
  ...variants("controller/drain.rs", "Loss", "loss"),
  ...variants("controller/drain.rs", "Loss", "consent"),
  ...variants("object/drain.rs", "State", "drain"),
  ...variants("object/drain.rs", "Progress", "progress"),
  ...variants("view/join.rs", "TokenState", "token"),
  ...variants("object/rollout_status.rs", "RolloutStatus", "status"),
  ...variants("view/diagnosis.rs", "Cause", "stall"),
  ...variants("object/guard/state.rs", "Phase", "phase"),
  ...variants("change/reload.rs", "ReloadOutcome", "reload"),
  ...variants("view/usage/mod.rs", "Curve", "curve"),
  ...variants("view/usage/mod.rs", "Level", "level"),
  ...variants("cache/timeline/entry.rs", "What", "happened"),
  ...variants("view/compare.rs", "Difference", "difference"),
  ...variants("view/nodes.rs", "NodeHealth", "fitness"),
  ...variants("view/nodes.rs", "Only", "only"),
  ...variants("view/nodes.rs", "Column", "column"),
];

test("both languages have the same messages, with the same variables", () => {
  expect(messages("en").get("pager-range")).toEqual(new Set(["first", "last", "total"]));
  expect(messages("zh-CN")).toEqual(messages("en"));
});

test("the messages are exactly those that the code asks for", () => {
  const source = globSync("src/**/*.rs", { cwd: root }).filter((path) => path !== "src/i18n.rs").map(read).join();
  const used = [
    ...[...source.matchAll(/\bt!\(\s*"([\w-]+)"/g)].map((found) => found[1]),
    ...describedKeys(),
    ...[...read("src/i18n.rs").matchAll(/\btext\("([\w-]+)"/g)].map((found) => found[1]),
  ];
  // The model's own tests compare the form's fields with their messages.
  const sorted = (keys) => [...new Set(keys)].filter((key) => !key.startsWith("field-")).sort();
  expect(sorted(used)).toEqual(sorted(messages("en").keys()));
});

test("a message that loads with the second wasm file is named only by code in that file", () => {
  const isLazy = /^src\/(cli\/|pages\/(authoring|compare|configs|fleet|logs|shell|templates|timeline|usage|object|pods|palette|daemonsets\/(accept_gap|coverage)|nodes\/(detail|drain|join|taints|making_room)|rollout\/(?!actions))|shared\/(review\/|form\/|pools|timeline|versions))/;
  const lazyKeys = new Set(read("locales/lazy/en.ftl").match(/^[\w-]+(?= =)/gm));
  const keysIn = (path) => [...read(path).matchAll(/\bt!\(\s*"([\w-]+)"/g)].map((found) => found[1]);
  const eager = globSync("src/**/*.rs", { cwd: root }).filter((path) => !isLazy.test(path));
  expect(lazyKeys).toContain("name-taken");
  expect(eager.flatMap(keysIn).filter((key) => lazyKeys.has(key))).toEqual([]);
  const prefixes = new Set(eager.flatMap((path) => [...read(path).matchAll(/\bdescribe\(\s*"(\w+)"/g)].map((found) => found[1])));
  expect(describedKeys().filter((key) => prefixes.has(key.split("-")[0]) && lazyKeys.has(key))).toEqual([]);
});

test("words that newcomers misread do not come back", () => {
  const text = (language) => ["", "lazy/", "cli/"].map((folder) => read(`locales/${folder}${language}.ftl`)).join("\n");
  const unclear = [
    "spells the name", "does not go with the other choices", "Runs on { $matching }", "it would stay pending", "Shown without", "Review with my values", "= Held\n",
    "Soak after each", "Change cause", "May stay", "Kept off", "Old pods waiting", "Brought back", "Loses it\n", "No pod fits", "First after, s", "no room for {", "node-warming = Ready\n",
  ];
  expect(unclear.filter((words) => text("en").includes(words))).toEqual([]);
  // 守护 also means a daemon, so a guard is 发布防护.
  expect(`${text("zh-CN")}\n${read("README.zh-CN.md")}`.split("\n").filter((line) => line.includes("守护"))).toEqual([]);
});
