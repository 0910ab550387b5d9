// Turns the work, as src/share.rs writes it, into a link's fragment and back, with the browser's own zlib.

/** A little more than the app takes, so that the app refuses a link that inflates without end. */
const MAX_INFLATED_BYTES = 12 << 20;

export async function pack(work: string): Promise<string> {
  const end = work.indexOf("\n");
  const deflating = new Blob([work.slice(end + 1)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflating).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `${work.slice(0, end)}&data=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** A damaged link gives its parameters alone, from which the app tells what is wrong. */
export async function unpack(fragment: string): Promise<string> {
  const pairs = fragment.replace(/^#|\s/g, "").split("&");
  const parameters = pairs.filter((pair) => !pair.startsWith("data=")).join("&");
  const data = pairs.find((pair) => pair.startsWith("data="))?.slice("data=".length) ?? "";
  return inflate(data).then(
    (record) => `${parameters}\n${record}`,
    () => parameters,
  );
}

async function inflate(data: string): Promise<string> {
  const bytes = Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  const reader = new ReadableStream<BufferSource>(inSlices(bytes))
    .pipeThrough(new DecompressionStream("deflate"))
    .getReader();
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  let record = "";
  for (let length = 0; length < MAX_INFLATED_BYTES; ) {
    const { done, value } = await reader.read();
    if (done) return record + decoder.decode();
    record += decoder.decode(value, { stream: true });
    length += value.length;
  }
  await reader.cancel();
  return record;
}

/** The browser inflates each chunk whole, to as much as a thousand times its size. */
function inSlices(bytes: Uint8Array<ArrayBuffer>): UnderlyingDefaultSource<BufferSource> {
  let start = 0;
  return {
    pull(controller) {
      if (start >= bytes.length) return controller.close();
      controller.enqueue(bytes.subarray(start, start + 1024));
      start += 1024;
    },
  };
}
