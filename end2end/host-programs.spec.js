// The build may take from the host only the programs that docs/development.md names. A developer's machine has many more.

import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { test as base, expect } from "@playwright/test";

import { ROOT } from "./support/image.js";
import { run } from "./support/processes.js";

const TOOLS = join(process.env.ROLLCALL_CACHE, "env");

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: 0o755 });
}

const test = base.extend({
  /** A folder with the named programs, to be the whole of PATH. */
  host: async ({}, use) => {
    const [section] = readFileSync(join(ROOT, "docs/development.md"), "utf8").match(/^### Programs from the host\n[^#]+/m);
    const folder = test.info().outputPath("host");
    mkdirSync(folder);
    for (const name of new Set(section.match(/(?<=`)[a-z\d]+(?=`)/g))) {
      symlinkSync(process.env.PATH.split(":").map((place) => join(place, name)).find(existsSync), join(folder, name));
    }
    await use(folder);
  },
});

/** Builds a Rust program with a C library in it, in the way that cargo builds the crates that have C code. */
async function compile(folder, PATH) {
  write(join(folder, "answer.c"), '#include <stdlib.h>\nint answer(void) { return atoi("42"); }\n');
  write(join(folder, "main.rs"), 'unsafe extern "C" { safe fn answer() -> i32; }\nfn main() { println!("answer {}", answer()); }\n');
  const steps = "cc -fPIC -c answer.c && ar crs libanswer.a answer.o && rustc main.rs -L . -l static=answer";
  expect(await run("env", ["-C", folder, "sh", "-c", steps], { env: { PATH } })).toMatchObject({ code: 0, stderr: "" });
  return join(folder, "main");
}

test("the compilers, the Makefile and its scripts need no other program", async ({ host }) => {
  const [checkout, cache] = ["checkout", "cache"].map((name) => test.info().outputPath(name));
  const program = await compile(test.info().outputPath("program"), `${TOOLS}/bin:${host}`);

  // The copy has the real Makefile and scripts, and no code. Stubs stand in for whatever would download or take minutes.
  for (const name of ["Makefile", "scripts", "deploy", "environment.yml", "Cargo.toml", "package-lock.json"]) cpSync(join(ROOT, name), join(checkout, name), { recursive: true });
  for (const name of ["src", "style", "locales", "public", "crates/browser/src", "crates/model/src", "crates/reconciler/src"]) write(join(checkout, name, "lib.rs"), "");
  write(join(cache, "micromamba"), `#!/bin/sh\nmkdir "${cache}/env" && cp --recursive --symbolic-link "${TOOLS}/bin" "${TOOLS}/ssl" "${cache}/env"\n`);
  for (const name of ["cargo", "npm", "esbuild", "tailwindcss", "wasm-bindgen"]) {
    write(join(checkout, "node_modules/.bin", name), `#!/bin/sh\nmkdir -p "${cache}/cargo-tools" target/site/pkg && touch target/site/pkg/rollcall_bg.wasm\n`);
  }
  for (const name of ["debug/rollcall-sandbox", "release/rollcall"]) cpSync(program, join(cache, "target", name));

  const { code, stdout, stderr } = await run("make", ["-C", checkout, "demo", "dev", "run", "image"], { env: { PATH: host, ROLLCALL_CACHE: cache } });
  // A program that is missing inside $(...) does not stop make.
  expect(stderr).not.toMatch(/not found|No such file/);
  expect(code, stderr).toBe(0);
  expect([stdout.match(/^answer 42$/gm).length, existsSync(join(checkout, "dist/rollcall-image.tar"))]).toEqual([3, true]);
});
