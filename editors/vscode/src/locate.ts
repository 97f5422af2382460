import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";

const serverName = process.platform === "win32" ? "mcp-lsp.exe" : "mcp-lsp";

/**
 * Returns the path of the server, or throws an error for the user.
 * No relative path is followed, since it could lead into the open repository.
 */
export function locateServer(configured: string, extensionPath: string): string {
  if (configured !== "") {
    const path = configured.replace(/^~(?=[/\\])/, homedir);
    if (!isAbsolute(path) || !isProgram(path)) {
      throw new Error(`mcpvet.serverPath is not the absolute path of a program: ${configured}`);
    }
    return path;
  }
  const found = [join(extensionPath, "bin"), ...folders(process.env.PATH), ...goInstallFolders()]
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, serverName))
    .find(isProgram);
  if (found === undefined) {
    throw new Error(`${serverName} was not found. Run "go install ./cmd/mcp-lsp" in a checkout of mcpvet, or set mcpvet.serverPath.`);
  }
  return found;
}

function goInstallFolders(): string[] {
  const roots = [...folders(process.env.GOPATH), join(homedir(), "go")];
  return [...folders(process.env.GOBIN), ...roots.map((root) => join(root, "bin"))];
}

function folders(list: string | undefined): string[] {
  return list?.split(delimiter) ?? [];
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
