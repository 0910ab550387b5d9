// Packing the work into a link and back. Node has the same streams as a browser.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import { pack, unpack } from "../../web/ts/link.ts";
import { root } from "./site.ts";

const stored = (name) => readFileSync(join(root, "web/tests", name), "utf8");
const link = stored("stored-link.txt").trim();
const linkTo = (record) => `v=1&data=${deflateSync(record).toString("base64url")}`;

test("the stored link unpacks to the stored draft", async () => {
  assert.equal(await unpack(link), stored("stored-draft.txt"));
  assert.equal(await unpack(`#${link}`), stored("stored-draft.txt"));
  assert.equal(await unpack(stored("stored-link-every-field.txt")), stored("stored-draft-every-field.txt"));
});

test("a link holds the record as a zlib stream in URL-safe base64", async () => {
  const record = Array.from({ length: 30_000 }, (_, index) => `\u{feff}${index * 7919} é🏢\r\n`).join("");
  const fragment = await pack(`v=1&to=1.9.3\n${record}`);
  const [, data] = fragment.match(/^v=1&to=1\.9\.3&data=([\w-]+)$/);
  assert.equal(inflateSync(Buffer.from(data, "base64url")).toString(), record);
  assert.equal(await unpack(fragment), `v=1&to=1.9.3\n${record}`);
});

test("a link that is cut anywhere, or is not UTF-8, has no record", async () => {
  const cut = Array.from(link, (_, end) => link.slice(0, end));
  for (const damaged of [...cut, linkTo(Buffer.from([0xff])), linkTo(Buffer.from("é").subarray(0, 1)), "v=1&data=*"]) {
    assert.doesNotMatch(await unpack(damaged), /\n/, damaged);
  }
});

test("inflating stops soon after the app's limit of 11 MiB", async () => {
  const { length } = await unpack(linkTo(Buffer.alloc(200 << 20)));
  assert.ok(length > 11 << 20 && length < 14 << 20, `${length}`);
});
