// The built playground, in headless Chromium: that of $CHROMIUM, which scripts/test sets.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";
import sirv from "sirv";

const server = createServer(sirv(fileURLToPath(new URL("../dist", import.meta.url)))).listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
const page = await browser.newPage();
page.setDefaultTimeout(120_000);
await page.goto(`http://127.0.0.1:${port}/`);
after(() => browser.close().finally(() => server.close()));

/** @param {string} selector @param {string | RegExp} hasText */
const shows = (selector, hasText) => page.locator(selector, { hasText }).waitFor();

test("each sample compiles to every target", async () => {
  const marks = {
    "spirv-asm": "OpEntryPoint",
    wgsl: "@compute",
    glsl: "#version",
    hlsl: "[numthreads(",
    cpp: "_Group(",
    cuda: "__global__",
    reflection: '"entryPoints"',
  };
  for (const [language, name] of [["hlsl", "blurred"], ["slang", "slopes"]]) {
    await page.selectOption("#language", language);
    for (const [target, mark] of Object.entries(marks)) {
      await page.selectOption("#target", target);
      await page.locator("#code:not(.stale)", { hasText: mark }).filter({ hasText: name }).waitFor();
    }
  }
  await shows("#status", /^Compiled in \d+\.\d ms$/);
});

test("each keystroke is compiled, and an error leads to its place", async () => {
  await page.selectOption("#target", "wgsl");
  await page.fill("#source", '[shader("fragment")]\nfloat4 shade() : SV_Target { return /* 😀 <b> */ tint');
  await page.keyboard.type("; }");
  await shows("#diagnostics .error", /V0200.*`tint`[^]*<b>/);
  await shows("#status", /^Failed in/);

  await page.click("#diagnostics .error");
  await page.keyboard.type("0.625");
  await shows("#code:not(.stale)", "0.625");
  assert.equal(await page.locator("#diagnostics *").count(), 0);
});
