/**
 * Loads the compiler. By default it reads the `verlan.wasm` that is beside this module.
 */
export function load(wasm?: URL | string | BufferSource | WebAssembly.Module): Promise<Compiler>;

export interface Compiler {
  /**
   * Compiles one source into one module. What is wrong with the source is in the result.
   * @throws {TypeError} if the options are malformed.
   */
  compile(source: string, options?: Options): Result;
}

export type Target = "spirv" | "spirv-asm" | "glsl" | "hlsl" | "wgsl" | "cpp" | "cuda";

export type Stage =
  | "vertex" | "hull" | "domain" | "geometry" | "fragment" | "compute" | "mesh" | "amplification"
  | "raygeneration" | "intersection" | "anyhit" | "closesthit" | "miss" | "callable";

export interface Options {
  /** The source's name, `shader.slang` by default. With `.hlsl` it has DXC's rules, and `sky.frag.hlsl` has a stage. */
  path?: string;
  /** What can be included and imported, by path. */
  files?: Record<string, string>;
  /** `spirv` by default. */
  target?: Target;
  defines?: Record<string, string>;
  /** Folders of `files` that `#include` and `import` search. */
  searchPaths?: string[];
  /** By default, the functions marked `[shader]`. */
  entryPoints?: { name: string; stage?: Stage }[];
  /** The values, as source text, of constants that are declared `extern static const`. */
  constants?: { type: string; name: string; value: string }[];
  /** The types to include in dynamic dispatch. */
  conformances?: { type: string; interface: string; id: number }[];
  /** True by default. */
  optimize?: boolean;
  debugInfo?: boolean;
  reflect?: boolean;
}

export type Result = Success | Failure;

export interface Success {
  ok: true;
  /** Warnings. */
  diagnostics: Diagnostic[];
  /** Empty for a target other than SPIR-V. */
  spirv: Uint32Array;
  /** The source code, or for `spirv-asm` the assembly. Empty for `spirv`. */
  text: string;
  /** In the format of `slangc -reflection-json`, if `reflect` asked for it. */
  reflection: Record<string, unknown> | null;
}

export interface Failure {
  ok: false;
  /** At least one error, and any warnings. */
  diagnostics: Diagnostic[];
}

export interface Diagnostic {
  severity: "error" | "warning";
  /** Such as `V0130`. Codes do not change from one version to the next; messages may. */
  code: string;
  message: string;
  location: Location | null;
  notes: { message: string; location: Location | null }[];
  help: string | null;
  /** As the command line prints it, with the source line. */
  rendered: string;
}

/** Lines and columns count from 1, and columns count code points. */
export interface Location {
  file: string;
  line: number;
  column: number;
  end_column: number;
}
