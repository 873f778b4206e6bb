// Compiles off the page's thread, so that typing never waits.
import { load } from "./verlan/index.js";

/** @typedef {{ source: string, options: import("./verlan/index.js").Options }} Request */
/** @typedef {{ result: import("./verlan/index.js").Result, milliseconds: number }} Answer */

const loading = load();

/** @param {MessageEvent<Request>} event */
onmessage = ({ data: { source, options } }) => {
  loading.then((compiler) => {
    const start = performance.now();
    const result = compiler.compile(source, options);
    postMessage({ result, milliseconds: performance.now() - start });
  }).catch(reportError);
};
