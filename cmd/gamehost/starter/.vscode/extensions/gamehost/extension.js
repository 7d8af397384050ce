// Tells VS Code how to start `gamehost dap`, which does all the debugging.
const vscode = require("vscode");

/** @type {vscode.DebugAdapterDescriptorFactory} */
const adapters = {
  createDebugAdapterDescriptor({ workspaceFolder }) {
    const program = vscode.workspace.getConfiguration("gamehost", workspaceFolder).get("path", "gamehost");
    return new vscode.DebugAdapterExecutable(program, ["dap"], { cwd: workspaceFolder?.uri.fsPath });
  },
};

/** @type {vscode.DebugConfigurationProvider} */
const configurations = {
  // F5 in a folder without a launch.json gives an empty configuration.
  resolveDebugConfiguration(_folder, configuration) {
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
