// Runs the tour's test, and has it save the pictures of docs/tour.md and the README.

import { defineConfig } from "@playwright/test";

import { shared } from "../playwright.config.js";

export default defineConfig(shared, {
  testDir: "..",
  testMatch: "tour.spec.js",
  use: { viewport: { width: 1440, height: 1000 }, pictureFolder: `${import.meta.dirname}/../../docs/tour` },
});
