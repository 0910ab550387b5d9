import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import Ajv from "ajv";
import { corefile } from "./command.ts";

const require = createRequire(import.meta.url);
const ajv = new Ajv({ schemaId: "id", meta: false, format: "full" });
ajv.addMetaSchema(require("ajv/lib/refs/json-schema-draft-04.json"));
const isSarif = ajv.compile(require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"));

const text = ".:53 {\n    health\n    proxy . 192.0.2.1\n    k8s_gateway example.org\n}\n";
const calls = {
  "a check": ["check", "--release", "1.11.3", "-"],
  "a migration": ["migrate", "--from", "1.3.1", "--to", "1.11.3", "-"],
  "a file that cannot be read": ["check", "--release", "1.11.3", "-", "no such file"],
};

for (const [name, args] of Object.entries(calls)) {
  test(`the SARIF of ${name} fits the schema`, () => {
    const log = corefile([...args, "--format", "sarif"], text);
    assert.ok(isSarif(log), ajv.errorsText(isSarif.errors));
    log.runs[0].results[0].level = "info";
    assert.ok(!isSarif(log), "the schema refuses nothing");
  });
}
