import { defineConfig } from "@playwright/test";

export const shared = defineConfig({
  outputDir: `${import.meta.dirname}/../test-results`,
  // A worker mostly waits for its sandbox, so there are more of them than a small machine has cores.
  workers: 5,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  timeout: 240_000,
  expect: { timeout: 60_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    locale: "en-US",
    permissions: ["clipboard-read", "clipboard-write"],
    actionTimeout: 60_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: process.env.ROLLCALL_CHROMIUM, args: ["--no-proxy-server"] },
  },
});

const files = (...names) => names.map((name) => `${name}.spec.js`);
const project = (name, testMatch, use = {}, workers = 1) => ({ name, testMatch, use, workers });
const oldest = [`${import.meta.dirname}/support/oldest`, process.env.ROLLCALL_OLDEST_KUBERNETES];

// Each worker of a project has a sandbox of its own, so a file that changes nodes or needs other flags is a project.
// Projects start in this order, and the longest come first.
const separate = [
  project("budgets", files("budgets")),
  project("pipeline", files("pipeline", "admission"), {}, 2),
  project("real-nodes", files("real-nodes", "real-logs", "real-debug"), { sandboxFlags: ["--real-nodes=2", "--metrics"], consoleOptions: { flags: ["--reload"] } }),
  project("faults", files("faults", "watches"), {}, 2),
  project("helm", files("helm"), { sandboxFlags: ["--metrics"] }),
  project("in-cluster", files("in-cluster"), { sandboxFlags: ["--real-nodes=1"] }),
  project("reload", files("reload"), { consoleOptions: { flags: ["--reload"] } }),
  project("charts", files("charts"), { sandboxFlags: ["--metrics"], consoleOptions: { delays: "metrics-discovery=2s" } }),
  project("guard", files("guard"), { sandboxFlags: ["--metrics"] }),
  project("reach", files("reach"), { sandboxFlags: ["--metrics"] }),
  project("fleet", files("fleet", "patching"), { sandboxFlags: ["--metrics"] }),
  project("timeline", files("timeline")),
  project("placement", files("placement")),
  project("policies", files("policies")),
  project("gaps", files("gaps")),
  project("taints", files("taints")),
  project("finding", files("finding")),
];
const common = { ...project("common", "*.spec.js", {}, 3), testIgnore: [...separate.flatMap(({ testMatch }) => testMatch), ...files("oldest")] };

export default defineConfig(shared, {
  projects: [...separate.slice(0, 5), common, project("oldest", files("authoring", "life", "oldest"), { controlPlane: oldest }), ...separate.slice(5)],
});
