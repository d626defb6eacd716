// Python, in a worker so that the page can terminate an endless loop.

// Pyodide reports no progress, so count the bytes of whatever it fetches.
let receivedByteCount = 0;
const fetchResource = fetch;
self.fetch = async (...request) => {
  const response = await fetchResource(...request);
  if (!response.ok) throw new Error(`${response.url} gave status ${response.status}`);
  const write = (chunk) => postMessage({ receivedByteCount: (receivedByteCount += chunk.length) });
  response.clone().body.pipeTo(new WritableStream({ write })).catch(() => {});
  return response;
};

async function startPython({ bundleUrl, libraryUrl }) {
  const download = async (url) => (await fetch(url)).arrayBuffer();
  const [pyodide, ...archives] = await Promise.all([
    import(`${bundleUrl}pyodide.mjs`).then(({ loadPyodide }) => loadPyodide()),
    download(`${bundleUrl}numpy.zip`),
    download(libraryUrl),
  ]);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) pyodide.unpackArchive(archive, "zip", { extractDir });
  // Otherwise a tuple of results prints as (np.float64(0.6), ...).
  pyodide.runPython("import numpy; numpy.set_printoptions(legacy='1.25')");
  pyodide.setStdin({ error: true });
  return pyodide.pyimport("runner").handle_request;
}

let handleRequest;
onmessage = async ({ data }) => {
  try {
    if (handleRequest) return postMessage({ result: JSON.parse(handleRequest(JSON.stringify(data))) });
    handleRequest = await startPython(data);
    postMessage({ result: null });
  } catch (error) {
    postMessage({ error: String(error) });
  }
};
