import { defineConfig } from "@playwright/test";

import { shared } from "../playwright.config.js";

export default defineConfig(shared, { testMatch: "*.bench.js", timeout: 1_800_000, workers: 1 });
