// node bundle.js NUMPY_WHEEL OUTPUT_DIRECTORY: write the editor and the Python runtime.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { loadPyodide } from "pyodide";

const [wheelPath, outputDirectory] = process.argv.slice(2);

buildSync({ entryPoints: ["editor.js"], bundle: true, minify: true, format: "esm", outdir: outputDirectory });
for (const name of ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]) {
  copyFileSync(join("node_modules/pyodide", name), join(outputDirectory, name));
}

// Bytecode is specific to a version of Python, so Pyodide itself must compile it.
const pyodide = await loadPyodide();
pyodide.runPython(readFileSync("precompile.py", "utf8"));
const archives = { "python_stdlib.zip": "node_modules/pyodide/python_stdlib.zip", "numpy.zip": wheelPath };
for (const [name, source] of Object.entries(archives)) {
  pyodide.FS.writeFile("/tmp/source.zip", readFileSync(source));
  pyodide.globals.get("precompile_archive")("/tmp/source.zip", "/tmp/compiled.zip");
  writeFileSync(join(outputDirectory, name), pyodide.FS.readFile("/tmp/compiled.zip"));
}
