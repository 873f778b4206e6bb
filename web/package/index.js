/** @import * as Api from "./index.d.ts" */

/** @typedef {{ memory: WebAssembly.Memory, resize_buffer(length: number): number, compile(): number }} Exports */

/** @type {typeof Api.load} */
export async function load(wasm = new URL("verlan.wasm", import.meta.url)) {
  const bytes = typeof wasm === "string" || wasm instanceof URL ? await read(wasm) : wasm;
  const module = bytes instanceof WebAssembly.Module ? bytes : await WebAssembly.compile(/** @type {BufferSource} */ (bytes));
  let instance = await WebAssembly.instantiate(module);
  return {
    compile(source, options = {}) {
      const request = JSON.stringify({ ...options, source }, wellFormed);
      let answer;
      try {
        answer = call(/** @type {Exports} */ (instance.exports), request);
      } catch (trap) {
        // A trap leaves the instance's memory in any state.
        instance = new WebAssembly.Instance(module);
        return { ok: false, diagnostics: [describeTrap(trap)] };
      }
      return toResult(JSON.parse(answer));
    },
  };
}

/** @param {URL | string} url @returns {Promise<BufferSource>} */
async function read(url) {
  if (String(url).startsWith("file:")) {
    // Node's `fetch` reads no files, and bundlers object to an import of its own modules.
    return Reflect.get(globalThis, "process").getBuiltinModule("node:fs/promises").readFile(new URL(url));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot fetch ${url}: status ${response.status}`);
  return response.arrayBuffer();
}

/** An editor can hold half of a surrogate pair, which is not text to Rust. @param {string} _ @param {unknown} value */
function wellFormed(_, value) {
  return typeof value === "string" ? value.toWellFormed() : value;
}

/** @param {Exports} exports @param {string} request */
function call(exports, request) {
  /** @param {number} length */
  const buffer = (length) => {
    const start = exports.resize_buffer(length) >>> 0;
    return new Uint8Array(exports.memory.buffer, start, length);
  };
  const bytes = new TextEncoder().encode(request);
  buffer(bytes.length).set(bytes);
  return new TextDecoder().decode(buffer(exports.compile()));
}

/**
 * @param {{ badOptions?: string, ok: boolean, diagnostics: [string, string][], spirv: number[], text: string, reflection: string | null }} answer
 * @returns {Api.Result}
 */
function toResult({ badOptions, ok, diagnostics: pairs, spirv, text, reflection }) {
  if (badOptions !== undefined) throw new TypeError(`verlan: ${badOptions}`);
  const diagnostics = pairs.map(([json, rendered]) => ({ ...JSON.parse(json), rendered }));
  if (!ok) return { ok, diagnostics };
  return { ok, diagnostics, spirv: Uint32Array.from(spirv), text, reflection: JSON.parse(reflection ?? "null") };
}

/** @param {unknown} trap @returns {Api.Diagnostic} */
function describeTrap(trap) {
  const [code, message] =
    trap instanceof WebAssembly.RuntimeError
      ? ["V0001", `internal fault, or out of memory: ${trap.message}`]
      : ["V0003", "the source nests too deeply for this JavaScript engine's stack"];
  const rendered = `error[${code}]: ${message}`;
  return { severity: "error", code, message, location: null, notes: [], help: null, rendered };
}
