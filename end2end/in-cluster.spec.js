// The chart, with the console running from its image on a real node.

import { join } from "node:path";

import { WORKERS, button, expect, visit } from "./support/fixtures.js";
import { field } from "./support/form.js";
import { ROOT, buildImage, enterNode } from "./support/image.js";
import { run } from "./support/processes.js";
import { CONFIGURATION, agent, test, untilWebhookAnswers } from "./support/releases.js";
import { SIGN_IN_ERRORS, adminToken, readKubeconfig, signIn } from "./support/team.js";
import { startWebhook } from "./support/webhook.js";

test.skip(!process.env.ROLLCALL_NODE_TOOLS, "real nodes need root and apt");

const DEBUG_IMAGE = "sandbox.test/busybox:1";
// The pod shares its node's ports, so the node has room for one replica.
const VALUES = ["image.repository=localhost/rollcall", "admission.enabled=true", `debugImage=${DEBUG_IMAGE}`, "replicas=1", "nodeSelector.kubernetes\\.io/hostname=real-1"];

/** The sandbox's API server is on each node's loopback and behind no Service, so the chart's pods are led there. */
async function leadPodsToApiServer({ sandbox, kubectl, namespace, folder }) {
  const { hostname, port } = new URL(readKubeconfig(sandbox).clusters[0].cluster.server);
  const env = [{ name: "KUBERNETES_SERVICE_HOST", value: hostname }, { name: "KUBERNETES_SERVICE_PORT", value: port }];
  const patch = ({ object: { spec: { containers: [container] } } }) => container.name !== "rollcall" ? [] : [
    { op: "add", path: "/spec/hostNetwork", value: true },
    { op: "add", path: "/spec/containers/0/env", value: [...(container.env ?? []), ...env] },
  ];
  const rule = { apiGroups: [""], resources: ["pods"], operations: ["CREATE"] };
  const webhook = await startWebhook({ kubectl, namespace, folder }, rule, 30, patch, { mutating: "host-network" });
  await expect.poll(() => kubectl("run rollcall --image=none --dry-run=server -o jsonpath={.spec.hostNetwork}")).toBe("true");
  return webhook;
}

test("installed from its image, the console signs a user in, rolls back through the webhook, and uninstalls", async ({ page, release, pods, live, later, sandbox, kubectl, namespace, folder, expectedErrors }) => {
  test.slow();
  expectedErrors.push(SIGN_IN_ERRORS);
  const node = await enterNode(sandbox, "real-1");
  const helm = async (...args) => expect(await run("helm", ["-n", namespace, ...args], { env: { ...sandbox.env, HOME: folder } })).toMatchObject({ code: 0 });
  /** Does kube-proxy's work: it waits for the Service's ready endpoint, and gives a port on loopback that leads there. */
  const forward = async (service) => {
    const path = `/apis/discovery.k8s.io/v1/namespaces/${namespace}/endpointslices?labelSelector=kubernetes.io/service-name=${service}`;
    let slice;
    await expect.poll(async () => ([slice] = (await sandbox.request(path)).items), { intervals: [200], timeout: 120_000 }).toMatchObject([{ endpoints: [{ conditions: { ready: true } }] }]);
    return later(await node.forward(slice.endpoints[0].addresses[0], slice.ports[0].port)).port;
  };

  await test.step("load the image", () => Promise.all([buildImage(folder).then(node.loadImage), leadPodsToApiServer({ sandbox, kubectl, namespace, folder }).then(later)]));

  const cluster = await test.step("install the chart", async () => {
    await helm("install", "rollcall", join(ROOT, "deploy/rollcall"), `--set=${VALUES}`);
    await sandbox.tell(`route ${await kubectl("get service/rollcall-webhook -o jsonpath={.spec.clusterIP}")} ${await forward("rollcall-webhook")}`);
    await untilWebhookAnswers(kubectl);
    return `http://127.0.0.1:${await forward("rollcall")}/clusters/in-cluster`;
  });

  await test.step("the pods go back, and the template stays as Helm wrote it", async () => {
    const spec = { nodeSelector: { "node-role.kubernetes.io/worker": "" } };
    expect(await release(agent("agent:1", { spec, guard: { waves: "100%", soak: "0s", "max-down": "100%" } }), "--wait")).toMatchObject({ code: 0 });
    await signIn(page, `${cluster}/daemonsets/${namespace}/agent?tab=rollout`, adminToken(sandbox));
    expect(await release(agent("agent:crash", { spec }))).toMatchObject({ code: 0 });
    await live.untilCondition("Stalled GuardRolledBack");
    await expect(page.getByRole("region", { name: "Guard", exact: true })).toContainText("Rolled back");
    await pods.until({ "agent:1": WORKERS });
    expect([await live.image(), pods.reached("agent:crash").length]).toEqual(["agent:crash", 1]);
  });

  await test.step("the console's own pod is offered the chart's debug image", async () => {
    const pod = await kubectl("get pods -l app.kubernetes.io/name=rollcall -o jsonpath={.items[0].metadata.name}");
    await visit(page, `${cluster}/pods/${namespace}/${pod}?tab=terminal`);
    await button(page, "Add debug container").click();
    await expect(field(page, "Image")).toHaveValue(DEBUG_IMAGE);
    await page.goto("about:blank");
    expect(await kubectl(`logs ${pod}`)).not.toMatch(/forbidden/i);
  });

  await test.step("the chart's Job puts the good template back before the webhook goes", async () => {
    await helm("uninstall", "rollcall", "--timeout=120s");
    expect([await live.image(), await kubectl(`get ${CONFIGURATION} --ignore-not-found`)]).toEqual(["agent:1", ""]);
  });
});
