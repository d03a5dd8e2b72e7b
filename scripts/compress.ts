// Writes a Brotli and a gzip copy of each file that a browser loads. cargo-leptos can too, but built
// unoptimized it takes minutes.

import { globSync, readFileSync, writeFileSync } from "node:fs";
import { brotliCompressSync, gzipSync } from "node:zlib";

for (const file of globSync(`${process.argv[2] ?? "."}/**/*.{css,ftl,js,svg,wasm}`)) {
  const bytes = readFileSync(file);
  writeFileSync(`${file}.br`, brotliCompressSync(bytes));
  writeFileSync(`${file}.gz`, gzipSync(bytes, { level: 9 }));
}
