// The one request that the extension makes. `letrachica extension --server` sets the address, here and in the manifest.

export const SERVER = "http://127.0.0.1:8000";
const LONGEST_ADDRESS = 2000; // the server refuses longer ones, which tracking parameters can make

/** `code` names a sentence of strings.js; `notice` is the server's own explanation, if it gave one. */
export class Failure extends Error {
  constructor(code, notice) {
    super(code);
    Object.assign(this, { code, notice });
  }
}

/** The analysis of a page. A form needs no preflight, so the server has only its answer to allow. */
export async function check(page, { onlyLegal, onProgress, signal }) {
  const body = new FormData();
  body.set("file", new Blob([page.html]), "page.html");
  body.set("url", page.url.length > LONGEST_ADDRESS ? page.url.split(/[?#]/)[0] : page.url);
  body.set("only_legal", onlyLegal);
  const headers = { Accept: "application/x-ndjson" };
  const options = { method: "POST", body, headers, signal, credentials: "omit", redirect: "error" };
  const response = await fetch(`${SERVER}/api/v1/check`, options).catch(() => {
    throw new Failure("serverOff");
  });
  try {
    for await (const step of lines(response.body)) {
      if (step.standing) return step;
      if (!step.total) throw new Failure("refused", step.notice);
      onProgress(step);
    }
  } catch (error) {
    if (error instanceof Failure) throw error;
  }
  throw new Failure("cutOff");
}

async function* lines(stream) {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const whole = (rest + read.value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
  if (rest) yield JSON.parse(rest);
}
