import { defineConfig } from "@playwright/test";

import tests from "../playwright.config.js";

export default defineConfig(tests, { testMatch: "*.bench.js", timeout: 1_800_000, workers: 1 });
