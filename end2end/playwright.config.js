import { defineConfig } from "@playwright/test";

export const shared = defineConfig({
  outputDir: `${import.meta.dirname}/../test-results`,
  // Each has a sandbox of its own, and mostly waits for it.
  workers: 2,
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

const oldest = [`${import.meta.dirname}/support/oldest`, process.env.ROLLCALL_OLDEST_KUBERNETES];

export default defineConfig(shared, {
  projects: [
    { name: "newest", testMatch: "*.spec.js", testIgnore: "oldest.spec.js" },
    { name: "oldest", testMatch: ["authoring", "life", "oldest"].map((name) => `${name}.spec.js`), use: { controlPlane: oldest } },
  ],
});
