// How soon a failed canary is rolled back.

import { expect, rollOut, test, untilReady } from "../support/fixtures.js";
import { medians, report, watcher } from "./measure.js";

test("a canary that crashes", async ({ sandbox, server, namespace, kubectl }) => {
  await untilReady(server);
  await rollOut(kubectl, "agent");
  await kubectl("annotate daemonset/agent rollcall.internal/waves=1,100% rollcall.internal/soak=60s");
  await kubectl('patch daemonset/agent -p {"spec":{"updateStrategy":{"type":"OnDelete"}}}');
  const pods = watcher(sandbox, `-n ${namespace} get pods --watch`);
  const template = watcher(sandbox, `-n ${namespace} get daemonset/agent --watch -o wide`);
  let attempt = 0;
  const measure = async () => {
    const image = `agent:crash-${++attempt}`;
    await kubectl(`set image daemonset/agent main=${image}`);
    await template.until(new RegExp(image));
    const [crashed, reverted] = await Promise.all([pods.until(/CrashLoopBackOff/), template.until(/agent:1 /)]);
    const deleted = await pods.until(/Terminating/);
    await expect.poll(() => kubectl("get daemonset/agent -o jsonpath={.metadata.annotations}")).toContain("rolled-back");
    return { "template is back, ms": reverted - crashed, "canary is deleted, ms": deleted - crashed };
  };
  report("From a canary's crash to its rollback; the target is 2,000 ms", { guard: await medians(measure) });
  await Promise.all([pods.stop(), template.stop()]);
});
