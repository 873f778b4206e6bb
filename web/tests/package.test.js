// The built package, in Node. TypeScript checks this file against the package's types.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";

import { load } from "../dist/verlan/index.js";

const compiler = await load();
/** @param {string} body */
const shader = (body) => `RWStructuredBuffer<float> o; [shader("compute")] [numthreads(1, 1, 1)] void main() { ${body} }`;

test("the module is 3 MB or less", () => {
  const { size } = statSync(new URL("../dist/verlan/verlan.wasm", import.meta.url));
  assert.ok(size <= 3_000_000, `${size} bytes`);
});

test("files, macros and constants reach the code", () => {
  const result = compiler.compile(`import half_of; extern static const float k; ${shader("o[0] = halfOf(k + N);")}`, {
    target: "spirv-asm",
    files: { "lib/half_of.slang": "float halfOf(float x) { return x / 2; }" },
    searchPaths: ["lib"],
    defines: { N: "20" },
    constants: [{ type: "float", name: "k", value: "5" }],
    reflect: true,
  });
  assert.ok(result.ok, result.diagnostics[0]?.rendered);
  assert.equal(result.spirv[0], 0x07230203);
  assert.match(result.text, /OpConstant .* 12\.5/);
  assert.match(JSON.stringify(result.reflection?.parameters), /"name":"o"/);
});

test("HLSL is known by its path", () => {
  const source = "template <typename T> T one() { return 1; } float4 shade() : SV_Target { return one<float4>(); }";
  const result = compiler.compile(source, { path: "a.hlsl", target: "wgsl", entryPoints: [{ name: "shade", stage: "fragment" }] });
  assert.ok(result.ok && result.text.includes("@fragment"));
});

test("errors are data, even in text with half a surrogate pair", () => {
  const { ok, diagnostics: [{ code, location, rendered }] } = compiler.compile("// \ud83d\nint a = ;");
  assert.deepEqual([ok, code, location], [false, "V0130", { file: "shader.slang", line: 2, column: 9, end_column: 10 }]);
  assert.match(rendered, /2 \| int a = ;/);
});

test("malformed options are thrown", () => {
  // @ts-expect-error
  assert.throws(() => compiler.compile("", { target: "metal" }), /`metal` is not a target/);
  // @ts-expect-error
  assert.throws(() => compiler.compile("", { define: {} }), /unknown field `define`/);
});

test("source that is too deep is an error, and the compiler survives it", () => {
  for (const body of [`o[0] = ${"(".repeat(50_000)}1${")".repeat(50_000)};`, `o[0] = o[1]${" + o[1]".repeat(50_000)};`]) {
    assert.deepEqual(compiler.compile(shader(body)).diagnostics.map(({ code }) => code), ["V0003"]);
    assert.ok(compiler.compile(shader("o[0] = 1;")).ok);
  }
});
