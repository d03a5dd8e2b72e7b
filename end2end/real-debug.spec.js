// Debug containers and shells on nodes, on real kubelets, against `kubectl debug`.

import { CLUSTER, button, expect, visit } from "./support/fixtures.js";
import { fill, reviewAndApply } from "./support/form.js";
import { deploy, podOn, useRealNodes } from "./support/real.js";
import { audit, test } from "./support/team.js";

useRealNodes();

const BUSYBOX = "sandbox.test/busybox:1";
const screen = (page) => page.locator(".xterm-rows");
const read = async (kubectl, what) => JSON.parse(await kubectl(`get ${what} -o json`));

async function signedIn(page, launch, flags = []) {
  const server = await launch([`--debug-image=${BUSYBOX}`, ...flags]);
  await visit(page, server.link);
  return server;
}

test("a debug container gives a shell beside an image that has none, as kubectl's does", async ({ page, launch, namespace, kubectl }) => {
  await deploy(kubectl, "bare", [{ name: "main", image: "sandbox.test/pause:1" }]);
  const pod = await podOn(kubectl, "real-1", "bare");
  const server = await signedIn(page, launch);
  await visit(page, `${server.origin}${CLUSTER}/pods/${namespace}/${pod}?tab=terminal`);
  await button(page, "Add debug container").click();
  await fill(page, { Image: "Not An Image" });
  await button(page, "Review plan").click();
  await expect(page.getByRole("dialog")).toContainText("is not an image name");
  await fill(page, { Image: BUSYBOX });
  await reviewAndApply(page, "Add container and open shell");
  await expect(screen(page)).toContainText("/ #");
  await page.keyboard.type("echo $(pidof sleep | wc -w) sleepers; echo from-$((6*7)) >/proc/$(pidof sleep | cut -d' ' -f1)/fd/1\n");
  await expect(screen(page), "it sees the target's process besides its own").toContainText("2 sleepers");
  await button(page, "Close shell").click();

  await kubectl(`debug ${pod} --image=${BUSYBOX} --target=main --profile=general --container=of-kubectl -- sleep 1d`);
  const [ours, theirs] = (await read(kubectl, `pod/${pod}`)).spec.ephemeralContainers;
  expect({ ...ours, name: theirs.name, command: theirs.command }).toEqual(theirs);
  expect(audit(server).map(({ action, object }) => `${action} ${object}`)).toEqual([`update Pod ${namespace}/${pod}`, `shell Pod ${namespace}/${pod} ${ours.name}`]);

  await kubectl(`wait pod/${pod} --for=jsonpath={.status.ephemeralContainerStatuses[1].state.running}`);
  await fill(page, { Container: "of-kubectl" });
  await button(page, "Open shell").click();
  await expect(screen(page)).toContainText("/ #");
  await button(page, "Close shell").click();
  await visit(page, `${server.origin}${CLUSTER}/pods/${namespace}/${pod}/logs`);
  await fill(page, { Container: ours.name });
  await expect(page.getByText("from-42")).toBeVisible();
});

test("a node's shell runs in a pod like kubectl's, which goes when the shell does", async ({ page, launch, namespace, kubectl }) => {
  const server = await signedIn(page, launch);
  const open = async (image) => {
    await button(page, "Open shell on node").click();
    await fill(page, { Image: image });
    await reviewAndApply(page, "Create pod and open shell");
  };
  const untilPodsGone = () => expect.poll(() => kubectl("get pods -o name")).toBe("");
  await visit(page, `${server.origin}${CLUSTER}/nodes/real-1?tab=terminal`);
  await fill(page, { "Namespace for the pod": namespace });
  await open(BUSYBOX);
  await expect(screen(page)).toContainText("/ #");
  await page.keyboard.type("echo $(pidof kubelet | wc -w) kubelet, $(ls -d /host/etc)\n");
  await expect(screen(page)).toContainText("1 kubelet, /host/etc");
  const [{ spec: ours }] = (await read(kubectl, "pods")).items;
  expect(ours.activeDeadlineSeconds).toBe(3600);
  await button(page, "Close shell").click();
  await untilPodsGone();

  await kubectl(`debug node/real-1 --image=${BUSYBOX} --profile=general`);
  const [{ spec: theirs }] = (await read(kubectl, "pods")).items;
  const reach = ({ nodeName, hostIPC, hostNetwork, hostPID, restartPolicy, tolerations, volumes, containers }) =>
    ({ nodeName, hostIPC, hostNetwork, hostPID, restartPolicy, tolerations, volume: volumes[0], mount: containers[0].volumeMounts[0], rights: containers[0].securityContext });
  expect(reach(ours)).toEqual(reach(theirs));
  await kubectl("delete pods --all");

  await open("sandbox.test/absent:1");
  await expect(page.getByRole("alert")).toContainText(/is not running.*ImagePull/);
  await untilPodsGone();

  await open(BUSYBOX);
  await expect(screen(page)).toContainText("/ #");
  page.once("dialog", (dialog) => dialog.accept());
  await page.goto("about:blank");
  await untilPodsGone();
});

test("Pod Security refuses a node's shell in the plan, and a read-only console offers neither kind", async ({ page, launch, namespace, kubectl }) => {
  await deploy(kubectl, "bare", [{ name: "main", image: "sandbox.test/pause:1" }]);
  await kubectl(`label namespace ${namespace} pod-security.kubernetes.io/enforce=baseline`);
  const nodeShell = `${CLUSTER}/nodes/real-1?tab=terminal&in=${namespace}`;
  await visit(page, nodeShell);
  await button(page, "Open shell on node").click();
  await button(page, "Review plan").click();
  await expect(page.getByRole("dialog")).toContainText("violates PodSecurity");

  const { origin } = await signedIn(page, launch, ["--read-only"]);
  await visit(page, origin + nodeShell);
  await expect(button(page, "Open shell on node")).toBeDisabled();
  await visit(page, `${origin}${CLUSTER}/pods/${namespace}/${await podOn(kubectl, "real-1", "bare")}?tab=terminal`);
  await expect(button(page, "Add debug container")).toBeDisabled();
});
