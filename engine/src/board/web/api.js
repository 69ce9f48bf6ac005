// Asking the server. `api.rs` lists the requests.

const GONE = "Cinto has stopped. Everything is saved. Run 'cinto board' again, and go on at its new address.";

/**
 * @param {string} name
 * @param {object} fields
 * @param {{signal?: AbortSignal, file?: Blob}} options Once the signal comes, the server stops work on it.
 */
export async function send(name, fields = {}, { signal, file } = {}) {
  const line = JSON.stringify({ ask: name, ...fields });
  const request = { method: "POST", body: file ? new Blob([line, "\n", file]) : line, signal };
  const response = await fetch(file ? "upload" : "api", request).catch((error) => {
    throw signal?.aborted ? error : new Error(GONE);
  });
  if (!response.ok) throw new Error((await response.text()).replace(/\.?\s*$/, "."));
  return response;
}

/** @type {(...request: Parameters<typeof send>) => Promise<any>} */
export const ask = async (...request) => (await send(...request)).json();

/**
 * A handler for failures that shows them, unless the work was only called off.
 * @param {(text: string) => unknown} show
 */
export const unlessLeft = (show) => (/** @type {Error} */ error) =>
  error.name === "AbortError" || show(error.message);
