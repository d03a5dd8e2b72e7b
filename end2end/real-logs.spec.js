// Logs, from real containers.

import { LIST, button, expect, link, test, visit } from "./support/fixtures.js";
import { fill } from "./support/form.js";
import { REAL_NODES, deploy, downloadLog, podOn, script, useRealNodes } from "./support/real.js";

useRealNodes();

const rows = (page) => page.getByRole("log").locator("p");
const texts = (page) => page.getByRole("log").locator("p > span");
const counter = (word, pause) => `i=0; while true; do i=$((i+1)); echo ${word} $i; sleep ${pause}; done`;
const gapNote = (page) => page.getByRole("listitem").filter({ hasText: "may be missing lines" });

/** Lets a test cut the page off from the console, and let it connect again. */
async function cuttableSocket(page) {
  let [socket, isCut] = [undefined, false];
  await page.routeWebSocket("**/live", (route) => (isCut ? route.close() : (socket = route).connectToServer()));
  return {
    async cut() {
      isCut = true;
      await socket.close();
      await expect(page.getByRole("alert")).toContainText("Cannot reach Rollcall");
    },
    mend: () => (isCut = false),
  };
}

test("long lines, bad bytes and markup show as text, and colours and JSON are readable", async ({ page, namespace, kubectl }) => {
  const markup = "</script><img src=x onerror=alert(1)>";
  const lines = String.raw`echo first; head -c 150000 /dev/zero | tr '\0' x; echo; echo '${markup}'; printf 'bad \377 byte\n\033[1;31mred\033[0m \033]0;title\007plain\n'
    echo '{"ts":1,"level":"warn","msg":"disk slow","path":"/a b"}'; echo last; exit 1`;
  await deploy(kubectl, "odd", [script("main", lines)], { wait: false });
  await kubectl("wait --for=create pod -l app=odd");
  await visit(page, `${LIST}/${namespace}/odd?tab=logs&node=real-1&previous=true`);
  await expect(texts(page)).toHaveText(["first", /^x+ ?13\d{4} more bytes not shown$/, markup, "bad \ufffd byte", "red plain", 'WARN disk slow ts=1 path="/a b"', "last"]);
  await expect(page.getByText("red", { exact: true })).toHaveCSS("color", "rgb(185, 34, 34)");
  await expect(page.getByText("Ended")).toBeVisible();

  const height = async () => (await rows(page).nth(1).boundingBox()).height;
  expect(await height()).toBeGreaterThan(200);
  await fill(page, { Wrap: false, Timestamps: false });
  await expect.poll(height).toBeLessThan(30);
  await expect(page.locator("time").first()).toBeHidden();
});

test("one stream has every container, follows a rollout, and is filtered on the server", async ({ page, namespace, kubectl }) => {
  const received = [];
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => received.push(payload)));
  const release = (word) => deploy(kubectl, "agent", [script("main", counter(word, 0.1)), script("side", counter("beat", 0.5))]);
  const tags = async () => [...new Set((await downloadLog(page)).map(({ node, container, text }) => `${node} ${container} ${text.split(" ")[0]}`))].sort();
  await release("old");
  await visit(page, `${LIST}/${namespace}/agent`);
  await link(page, "Logs").first().click();
  await expect(page.getByText("All 2 pods")).toBeVisible();
  await expect(rows(page).filter({ hasText: `real-2 ${await podOn(kubectl, "real-2", "agent")}/side` }).first()).toBeVisible();

  await test.step("new pods are read from their first line, and all is in order of time", async () => {
    await release("new");
    await expect.poll(tags).toEqual(REAL_NODES.flatMap((node) => [`${node} main new`, `${node} main old`, `${node} side beat`]));
    const [all, pod] = [await downloadLog(page), await podOn(kubectl, "real-1", "agent")];
    expect(all.map(({ time }) => time)).toEqual(all.map(({ time }) => time).sort());
    const own = all.filter((line) => line.pod === pod && line.container === "main").map(({ text }) => text);
    expect(own).toEqual((await kubectl(`logs ${pod} -c main`)).split("\n").slice(0, own.length));
  });

  await test.step("a pause holds the lines, and counts the new ones", async () => {
    await button(page, "Pause").click();
    const held = await texts(page).allTextContents();
    const resume = page.getByRole("button", { name: /^Resume \(\d\d+ new\)/ });
    await expect(resume).toBeVisible();
    expect(await texts(page).allTextContents()).toEqual(held);
    await resume.click();
    await expect.poll(() => texts(page).allTextContents()).not.toEqual(held);
  });

  await test.step("filter", async () => {
    await fill(page, { Node: "real-2", Container: "side", Revision: "2" });
    await expect.poll(tags).toEqual(["real-2 side beat"]);
    await fill(page, { Container: "All", "Find text": "^new [12]$", Regex: true });
    await expect(texts(page)).toHaveText(["new 1", "new 2"]);
    received.length = 0;
    await fill(page, { "Find text": "(" });
    await expect(page.getByText("not a usable regular expression: unclosed group")).toBeVisible();
    await fill(page, { Regex: false, "Find text": "BEAT" });
    await expect(texts(page).nth(2)).toHaveText("beat 3");
    expect(received.join().split("unclosed group").at(-1)).not.toMatch(/"new \d/);
    await fill(page, { "Find text": "", Container: "main", Tail: "10" });
    await expect(texts(page).first()).toHaveText(/^new \d\d+/);
    await fill(page, { Tail: "10000", Period: "5m" });
    await expect.poll(async () => (await downloadLog(page))[0]?.text).toBe("new 1");
  });
});

test("a lost socket, a lost API server and a restart in the gap neither repeat nor lose a line", async ({ page, sandbox, namespace, kubectl }) => {
  const socket = await cuttableSocket(page);
  // It counts on in a file, and exits when told to.
  const count = "while [ ! -e /tmp/stop ]; do i=$(($(cat /dev/shm/i 2>/dev/null || echo 0)+1)); echo $i >/dev/shm/i; echo $i; sleep 0.05; done";
  await deploy(kubectl, "count", [script("main", count)]);
  const pod = await podOn(kubectl, "real-1", "count");
  const written = async () => Number(await kubectl(`logs ${pod} --tail=1`));
  const expectWhole = async () => {
    const wanted = await written();
    const numbers = async (node) => (await downloadLog(page)).filter((line) => line.node === node).map(({ text }) => Number(text));
    await expect.poll(async () => (await numbers("real-1")).at(-1)).toBeGreaterThan(wanted);
    for (const node of REAL_NODES) {
      await expect.poll(() => numbers(node)).not.toEqual([]);
      const found = await numbers(node);
      expect(found).toEqual(found.map((_, index) => found[0] + index));
    }
    await expect(gapNote(page)).toBeHidden();
  };
  await visit(page, `${LIST}/${namespace}/count?tab=logs&tail=10`);
  await expectWhole();

  await socket.cut();
  await expect.poll(written).toBeGreaterThan((await written()) + 20);
  await kubectl(`exec ${pod} -- touch /tmp/stop`);
  await kubectl(`wait pod/${pod} --for=jsonpath={.status.containerStatuses[0].restartCount}=1 --timeout=60s`);
  await expect.poll(written).toBeGreaterThan((await written()) + 20);
  socket.mend();
  await expectWhole();

  await sandbox.tell("stop-api");
  await expect(page.getByRole("alert")).toContainText("Cannot reach the cluster");
  await sandbox.tell("start-api");
  await expectWhole();
});

test("a line without a newline is shown when its container ends, and the next run starts a line of its own", async ({ page, namespace, kubectl }) => {
  const run = "if [ -e /dev/shm/ran ]; then echo second run; sleep 1d; fi; touch /dev/shm/ran; echo first run; printf 'half '; until [ -e /tmp/stop ]; do sleep 0.1; done; printf 'and the rest'";
  await deploy(kubectl, "half", [script("main", run)]);
  await visit(page, `${LIST}/${namespace}/half?tab=logs&node=real-1`);
  await expect(texts(page)).toHaveText(["first run"]);
  // The container may end before the command has reported its own end.
  await kubectl(`exec ${await podOn(kubectl, "real-1", "half")} -- touch /tmp/stop`).catch(() => {});
  await expect(texts(page)).toHaveText(["first run", "half and the rest", "second run"]);
  await fill(page, { "Previous run": true });
  await expect(texts(page)).toHaveText(["first run", "half and the rest"]);
});

test("a log is followed through a rotation, and the page says so if one took lines that it had not read", async ({ page, namespace, kubectl }) => {
  const socket = await cuttableSocket(page);
  await deploy(kubectl, "big", [script("main", "echo start; sleep 1d")]);
  const pod = await podOn(kubectl, "real-1", "big");
  const write = (command) => kubectl(`exec -i ${pod} -- sh`, `{ ${command}; } >/proc/1/fd/1`);
  // Only the last line takes the file past its limit, so no line is on its way while the kubelet changes files.
  const fillUntilRotated = async (word, untilRead) => {
    const lines = (range) => write(`for i in $(seq ${range}); do printf '${word} %s %04000d\\n' $i 0; done`);
    await lines("1 60");
    await untilRead?.();
    await lines("61 65");
    // There is no file for a moment, and kubectl then fails.
    await expect(async () => expect(await kubectl(`logs ${pod}`)).toBe("")).toPass({ intervals: [500] });
  };
  const shown = async () => (await downloadLog(page)).map(({ text }) => text.replace(/ 0+$/, ""));
  const followed = ["start", ...Array.from({ length: 65 }, (_, index) => `seen ${index + 1}`), "rotated"];
  await visit(page, `${LIST}/${namespace}/big?tab=logs&node=real-1`);
  await expect(texts(page)).toHaveText(["start"]);

  await fillUntilRotated("seen", () => expect.poll(shown).toContain("seen 60"));
  await write("echo rotated");
  await expect.poll(shown).toEqual(followed);
  await expect(gapNote(page)).toBeHidden();

  await socket.cut();
  await fillUntilRotated("lost");
  await write("echo rotated again");
  socket.mend();
  await expect.poll(shown).toEqual([...followed, "rotated again"]);
  await expect(gapNote(page)).toContainText(`${pod}/main`);
});

test("a container that has not started says why, and is picked up when it does", async ({ page, namespace, kubectl }) => {
  await deploy(kubectl, "late", [script("main", "echo at last; sleep 1d", { envFrom: [{ configMapRef: { name: "absent" } }] })], { wait: false });
  await visit(page, `${LIST}/${namespace}/late?tab=logs`);
  await expect(page.getByRole("list", { name: "Containers that cannot be read" })).toContainText(/real-1 late-\w+\/main has not started: .*configmap "absent" not found/);
  await kubectl("create configmap absent");
  await expect(texts(page)).toHaveText(["at last", "at last"]);
});
