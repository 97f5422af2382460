import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import process from "node:process";
import { after, test } from "node:test";
import { buildSync } from "esbuild";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "mcpvet-")));
after(() => rmSync(scratch, { recursive: true }));
buildSync({ entryPoints: ["src/locate.ts"], format: "esm", outfile: join(scratch, "locate.mjs") });
const { locateServer } = await import(join(scratch, "locate.mjs"));

function install(folder) {
  mkdirSync(join(scratch, folder), { recursive: true });
  writeFileSync(join(scratch, folder, "mcp-lsp"), "", { mode: 0o755 });
  return join(scratch, folder, "mcp-lsp");
}

test("each place wins over the one before, and no relative path is followed", () => {
  process.chdir(scratch);
  Object.assign(process.env, { HOME: scratch, PATH: ["relative", "", join(scratch, "path")].join(delimiter), GOPATH: "", GOBIN: "" });
  const extension = join(scratch, "extension");
  install("relative");
  install(".");
  assert.throws(() => locateServer("", extension), /was not found/);
  assert.throws(() => locateServer("relative/mcp-lsp", extension), /absolute path/);
  for (const folder of ["go/bin", "path", "extension/bin"]) {
    assert.equal(install(folder), locateServer("", extension));
  }
  assert.equal(install("chosen"), locateServer("~/chosen/mcp-lsp", extension));
});
