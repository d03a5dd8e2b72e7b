import axe from "axe-core";

/** The page's breaches of WCAG 2 A and AA, each as "rule: markup". */
export async function accessibilityViolations(page) {
  // Loading axe costs more than running it, so each document gets it once.
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  return page.evaluate(async () => {
    // Text that is fading in has too little contrast for a moment.
    document.getAnimations().forEach((animation) => animation.finish());
    const { violations, passes } = await window.axe.run({ runOnly: ["wcag2a", "wcag2aa"], resultTypes: ["violations"] });
    if (passes.length === 0) throw new Error("axe checked nothing");
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  });
}
