// Tells VS Code how to start `gamehost dap`, which does all the debugging.
const { execFile } = require("node:child_process");
const { promisify } = require("node:util");
const vscode = require("vscode");

/** @param {vscode.WorkspaceFolder | undefined} folder */
const programFor = (folder) => vscode.workspace.getConfiguration("gamehost", folder).get("path", "gamehost");

/** @type {vscode.DebugAdapterDescriptorFactory} */
const adapters = {
  createDebugAdapterDescriptor({ workspaceFolder }) {
    return new vscode.DebugAdapterExecutable(programFor(workspaceFolder), ["dap"], { cwd: workspaceFolder?.uri.fsPath });
  },
};

/** @type {vscode.DebugConfigurationProvider} */
const configurations = {
  async resolveDebugConfiguration(folder, configuration) {
    const program = programFor(folder);
    try {
      await promisify(execFile)(program, ["help", "dap"], { cwd: folder?.uri.fsPath });
    } catch {
      // VS Code itself may say nothing when an adapter does not start.
      vscode.window.showErrorMessage(`Cannot run "${program} dap". Put the latest gamehost on your PATH, or give its path in the setting gamehost.path.`);
      return undefined;
    }
    // F5 in a folder without a launch.json gives an empty configuration.
    return configuration.request ? configuration : { type: "gamehost", request: "launch", name: "Run the game", program: "${workspaceFolder}" };
  },
};

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("gamehost", adapters),
    vscode.debug.registerDebugConfigurationProvider("gamehost", configurations),
  );
};
