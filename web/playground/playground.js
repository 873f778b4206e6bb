/** @import { Diagnostic, Target } from "./verlan/index.js" */
/** @import { Answer } from "./worker.js" */
import { samples } from "./samples.js";

/** @template {HTMLElement} T @param {string} id @param {new () => T} type */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

const source = element("source", HTMLTextAreaElement);
const language = element("language", HTMLSelectElement);
const target = element("target", HTMLSelectElement);
const status = element("status", HTMLOutputElement);
const diagnostics = element("diagnostics", HTMLDivElement);
const code = element("code", HTMLPreElement);

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
const drafts = { ...samples };
// Edits made during a compile wait for it, and are then compiled together.
let isCompiling = false;
let isOutdated = false;

function compile() {
  isOutdated = isCompiling;
  if (isCompiling) return;
  isCompiling = true;
  const reflect = target.value === "reflection";
  const options = { path: `shader.${language.value}`, target: /** @type {Target} */ (reflect ? "spirv" : target.value), reflect };
  worker.postMessage({ source: source.value, options });
}

/** @param {MessageEvent<Answer>} event */
worker.onmessage = ({ data: { result, milliseconds } }) => {
  status.value = `${result.ok ? "Compiled" : "Failed"} in ${milliseconds.toFixed(1)} ms`;
  diagnostics.replaceChildren(...result.diagnostics.map(toButton));
  code.classList.toggle("stale", !result.ok);
  if (result.ok) code.textContent = result.reflection ? JSON.stringify(result.reflection, null, 2) : result.text;
  isCompiling = false;
  if (isOutdated) compile();
};

worker.onerror = ({ message }) => {
  status.value = `The compiler did not load. ${message ?? ""}`;
};

/** A click selects the diagnostic's place in the source. @param {Diagnostic} diagnostic */
function toButton({ severity, rendered, location }) {
  const button = Object.assign(document.createElement("button"), { className: severity, textContent: rendered });
  button.onclick = () => {
    if (!location) return;
    source.focus();
    source.setSelectionRange(offsetOf(location.line, location.column), offsetOf(location.line, location.end_column));
  };
  return button;
}

/** @param {number} line @param {number} column */
function offsetOf(line, column) {
  const lines = source.value.split("\n").slice(0, line);
  const start = [...(lines.pop() ?? "")].slice(0, column - 1).join("");
  return [...lines, start].join("\n").length;
}

function showDraft() {
  source.value = drafts[language.value];
  source.setSelectionRange(0, 0);
  compile();
}

source.oninput = () => {
  drafts[language.value] = source.value;
  compile();
};
target.onchange = compile;
language.onchange = showDraft;
showDraft();
