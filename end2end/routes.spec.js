// Every route and server function, as an anonymous, a cross-origin and a restricted caller. They are read from the
// source, so a new one fails here until it is listed.

import { globSync, readFileSync } from "node:fs";

import { CONTEXT, expect, rollOut } from "./support/fixtures.js";
import { SOCKET, status } from "./support/http.js";
import { adminToken, test } from "./support/team.js";

const read = (path) => readFileSync(`${import.meta.dirname}/../${path}`, "utf8");
const source = globSync("src/**/*.rs", { cwd: `${import.meta.dirname}/..` }).map(read).join("\n");
const found = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

const OPEN = { "/healthz": 200, "/readyz": 200, "/metrics": 200, "/icon.svg": 200, "/assets/{build}/{*file}": 404, "/sign-in": 401, "/sign-in/callback": 401, "/sign-out": 405 };
const REDIRECTS = ["/", "/clusters/{cluster}"];
const SOCKETS = ["/live", "/terminal"];
/** It is in an image, a label, a config and an event, which only an administrator may see. */
const MARK = "classified";

function calls(namespace, uid) {
  const id = (kind, apiVersion = "v1") => ({ api_version: apiVersion, kind, namespace, name: "agent" });
  const [daemonSet, name] = [id("DaemonSet", "apps/v1"), { namespace, name: "agent" }];
  const [change, usage] = [{ Delete: { target: { id: daemonSet, uid }, propagation: "Background" } }, { subject: { Workload: ["DaemonSet", name] }, container: "", range: 900 }];
  const suggest = (source) => ({ query: { source, namespace, about: "agent", typed: "" } });
  return {
    open: [{ id: daemonSet }],
    survey: [{ ids: [daemonSet] }],
    compare: [{ id: daemonSet, numbers: [1, 1] }],
    "compare-clusters": [{ from: CONTEXT, to: CONTEXT, daemon_set: name }],
    "pool-use": [{ label: "", pools: [] }],
    report: [{ label: "" }],
    contents: [{ id: id("Secret"), revealed: "key" }],
    templates: [{}],
    joining: [{ token_id: "" }],
    suggest: [suggest("Images"), suggest({ Nodes: "Name" }), suggest({ Names: "Secrets" }), suggest({ Keys: "Secrets" })],
    usage: [{ query: usage }, { query: { ...usage, subject: { Node: "worker-1" } } }],
    advise: [{ query: usage }],
    checks: [{ daemon_set: name, wants_all: true }],
    "failed-log": [{ daemon_set: name }],
    "cancel-drains": [{ nodes: [] }],
    "stop-replacing": [{ workload: { id: daemonSet, uid } }],
    "preview-admission": [{ namespace, workload: { apiVersion: "apps/v1", kind: "DaemonSet", metadata: { name: "agent" } } }],
    plan: [{ change }],
    apply: [{ change, pin: "" }],
    // Schemas are for everybody who is signed in.
    lint: [],
    hints: [],
  };
}

function topics(namespace, pod) {
  const [kind, of] = ["DaemonSet", { namespace, name: "agent" }];
  const [paging, workload] = [{ search: "", page: 1 }, [kind, of]];
  const listing = { ...paging, selector: "", sort: "name", descending: false };
  return {
    Workloads: { ...listing, kind, namespace: null },
    Attention: null,
    Find: "",
    Workload: workload,
    Rollout: workload,
    History: workload,
    Reloading: workload,
    StalePods: workload,
    Events: { of: { Workload: workload }, page: 1 },
    Configs: { ...paging, kind: "Secret", namespace: null },
    Config: ["Secret", of],
    Pod: { namespace, name: pod },
    PodList: { ...paging, scope: { All: { namespace: null, bare: false } } },
    Grid: { of, label: "" },
    Cell: { of, label: "", group: 0, cell: 0 },
    Pods: { of, query: { ...paging, state: null, revision: null } },
    Explanation: of,
    MakingRoom: of,
    Coverage: { label: "", page: 1 },
    Nodes: { ...listing, only: null },
    Pools: { label: "", first_pool: 0, page: 1 },
    Inventory: null,
    Timeline: { seconds: 0, namespace: "", workload: "", workload_kind: null, node: "", hides_warnings: false, page: 1 },
    Node: "worker-1",
    Drains: ["worker-1"],
  };
}
/** These hold nothing of any object. Reach, which needs a whole placement, is tried by the restricted user's form. */
const OTHER_TOPICS = ["Cluster", "Clusters", "Viewer", "Rights", "ReloadService", "Reach"];

/** Sends each message, and returns the first reply to each that is not "loading". */
function converse(address, token, messages) {
  return new Promise((resolve, reject) => {
    const [socket, replies] = [new WebSocket(address.replace("http", "ws"), { headers: { authorization: `Bearer ${token}` } }), new Map()];
    socket.onopen = () => messages.forEach((message) => socket.send(JSON.stringify(message)));
    socket.onclose = () => reject(new Error(`closed after ${[...replies.keys()]}`));
    socket.onmessage = ({ data }) => {
      const { id = 0 } = JSON.parse(data);
      if (!data.includes('"loading"') && !replies.has(id)) replies.set(id, data);
      if (replies.size < Math.max(messages.length, 1)) return;
      resolve([...replies].sort(([left], [right]) => left - right).map(([, reply]) => reply));
      socket.close();
    };
  });
}

test("no route, server function or view serves the wrong caller", async ({ launch, sandbox, namespace, kubectl }) => {
  await rollOut(kubectl, "agent", { image: MARK, labels: `{${MARK}: x}` });
  await kubectl(`create secret generic agent --from-literal=key=${MARK}`);
  const [uid, pod] = [await kubectl("get daemonset/agent -o jsonpath={.metadata.uid}"), await kubectl("get pods -o jsonpath={.items[0].metadata.name}")];
  const [{ origin }, nobody, admin] = [await launch(["--auth=token"]), await kubectl("create token default"), adminToken(sandbox)];
  const bearer = (token) => ({ authorization: `Bearer ${token}` });
  const foreign = { ...bearer(admin), origin: "http://other.example" };
  const [functions, views] = [calls(namespace, uid), topics(namespace, pod)];

  await test.step("all are listed here", () => {
    const constant = (name) => read("src/paths.rs").match(`const ${name}: &str = "(.*)"`)[1];
    const routes = found(source, /\.(?:route|nest|route_service|nest_service)\(\s*([^,]+),/g).map((path) => (path.startsWith('"') ? JSON.parse(path) : constant(path.split("::")[1])));
    expect(routes.sort()).toEqual([...Object.keys(OPEN), ...REDIRECTS, ...SOCKETS].sort());
    expect(found(source, /^#\[server(?:\(endpoint = "([\w-]+)")?/gm).sort()).toEqual(Object.keys(functions).sort());
    const declared = read("crates/model/src/view/queries.rs");
    expect(found(declared, /^ +topic: (\w+)/gm).sort()).toEqual([...Object.keys(views), ...OTHER_TOPICS].sort());
  });

  await test.step("pages", async () => {
    for (const [path, wanted] of Object.entries(OPEN)) expect([path, await status(origin + path), await status(origin + path, foreign, "POST")]).toEqual([path, wanted, 403]);
    const table = read("src/app/routes.rs");
    const pages = found(table, /<Route\s+path=path!\("(.*?)"\)/g).map((path) => (path.startsWith("/") ? path : `/clusters/{cluster}/${path}`));
    expect(pages).toHaveLength(table.match(/<Route\s/g).length);
    const shown = { [admin]: 0, [nobody]: 0 };
    for (const path of [...REDIRECTS, ...pages, "/no/such/page"]) {
      const name = path.includes("/pods/") ? pod : path.includes("/nodes/") ? "worker-1" : "agent";
      const address = origin + path.replace("{cluster}", encodeURIComponent(CONTEXT)).replace(":namespace", namespace).replace(":name", name);
      expect([path, await status(address), await status(address, bearer("wrong")), await status(address, foreign)]).toEqual([path, 401, 401, 403]);
      for (const token of [admin, nobody]) shown[token] += new RegExp(`${MARK}|worker-2`).test(await (await fetch(address, { headers: bearer(token) })).text());
    }
    expect([shown[admin] > 4, shown[nobody]]).toEqual([true, 0]);
  });

  await test.step("server functions", async () => {
    for (const [name, bodies] of Object.entries(functions)) {
      const address = `${origin}/api/${name}`;
      expect([name, await status(address, { origin }, "POST"), await status(address, foreign, "POST")]).toEqual([name, 401, 403]);
      for (const body of bodies) {
        const answer = await fetch(address, { method: "POST", headers: { ...bearer(nobody), "content-type": "application/json" }, body: JSON.stringify({ cluster: CONTEXT, ...body }) });
        expect(await answer.text(), name).toMatch(/^{"Err":.*"(forbidden|cannot-list|lacks-right(-in)?)"/);
      }
    }
    expect(await kubectl("get daemonsets -o name")).toBe("daemonset.apps/agent");
  });

  await test.step("sockets", async () => {
    const terminal = `/terminal?${new URLSearchParams({ cluster: CONTEXT, namespace, pod, container: "main" })}`;
    for (const path of ["/live", terminal]) expect([await status(origin + path, { ...SOCKET, origin }), await status(origin + path, { ...SOCKET, ...foreign })]).toEqual([401, 403]);
    expect(await converse(origin + terminal, nobody, [])).toEqual([expect.stringContaining("pods/exec")]);
    const logs = { kind: "DaemonSet", of: { namespace, name: "agent" }, node: "", container: "", revision: null, text: "", is_regex: false, previous: false, since: null, tail: 9 };
    const sources = [...Object.entries(views).map(([topic, query]) => ({ View: { [topic]: query } })), { Logs: [logs, null] }];
    const messages = sources.map((source, id) => ({ Subscribe: { id, cluster: CONTEXT, source } }));
    for (const reply of await converse(`${origin}/live`, nobody, messages)) expect(reply).toMatch(/cannot-list|lacks-right|\[\{"Ok":\[\]\}\]|"rows":\[\],.*"left_out":\["daemonsets",/);
    for (const reply of await converse(`${origin}/live`, admin, messages)) expect(reply).not.toMatch(/cannot-list|lacks-right/);
  });
});
