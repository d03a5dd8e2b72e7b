// How soon a keystroke shows, in the largest public manifest.

import { statSync } from "node:fs";
import { basename } from "node:path";

import { corpus } from "../support/corpus.js";
import { LIST, button, editor, expect, link, test, visit } from "../support/fixtures.js";
import { field, group, step } from "../support/form.js";
import { report } from "./measure.js";

const KEYS = 100;

/** From the key's own time stamp to the end of the first frame after its input. */
async function type(page) {
  const times = await page.evaluateHandle(() => {
    const times = [];
    let pressed;
    onkeydown = (event) => (pressed = event.timeStamp);
    document.onbeforeinput = () => {
      const start = pressed;
      requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - start)));
    };
    return times;
  });
  for (let key = 0; key < KEYS; key++) {
    // Every tenth pause is long enough for the checks and the saving that follow typing.
    await page.keyboard.press("a");
    await page.waitForTimeout(key % 10 === 9 ? 400 : 100);
  }
  const sorted = (await times.jsonValue()).toSorted((left, right) => left - right).map(Math.round);
  expect(sorted).toHaveLength(KEYS);
  return { "median, ms": sorted[KEYS / 2], "95th percentile, ms": sorted[KEYS * 0.95 - 1], "slowest, ms": sorted.at(-1) };
}

test("a keystroke in the largest public manifest", async ({ page }) => {
  test.skip(!process.env.ROLLCALL_CORPUS, "ROLLCALL_CORPUS is not set");
  await visit(page, LIST);
  const [largest] = corpus().toSorted((left, right) => statSync(right).size - statSync(left).size);
  await link(page, "Create from YAML").click();
  await page.getByLabel("Upload").setInputFiles(largest);
  await expect(page.getByText("No syntax or field errors. “Review plan” checks the rest.")).toBeVisible();
  await editor(page).locator(".cm-line", { hasText: /^ +name: / }).first().click();
  await page.keyboard.press("End");
  const inYaml = await type(page);

  await button(page, "Form").click();
  await step(page, "Containers");
  await field(group(page, "Container 1"), "Image").press("End");
  report(`A keystroke in ${basename(largest)}; the target is 50 ms`, { "YAML editor": inYaml, "form, on its longest step": await type(page) });
});
