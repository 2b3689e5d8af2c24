// Starts `fescue lsp`, and tells it where the caret is. The server does all else, its commands included.

import * as vscode from "vscode";
import { LanguageClient, State } from "vscode-languageclient/node";

const LANGUAGES = [
  "glsl",
  "hlsl",
  "shaderlab",
  "ron",
  "html",
  "javascript",
  "javascriptreact",
  "typescript",
  "typescriptreact",
];

const documentSelector = [
  ...LANGUAGES.map((language) => ({ scheme: "file", language })),
  // F# and other extensions claim these names, which ISF and Godot use too.
  { scheme: "file", pattern: "**/*.{fs,gdshader,gdshaderinc}" },
  { scheme: "untitled", language: "glsl" },
];

let client: LanguageClient | undefined;

function tellCaret(editor = vscode.window.activeTextEditor): void {
  if (client?.state !== State.Running || !editor || editor !== vscode.window.activeTextEditor) return;
  if (!vscode.languages.match(documentSelector, editor.document)) return;
  const convert = client.code2ProtocolConverter;
  const visible = editor.visibleRanges.reduce((all, range) => all.union(range), editor.visibleRanges[0] ?? editor.selection);
  void client.sendNotification("fescue/caret", {
    textDocument: convert.asTextDocumentIdentifier(editor.document),
    selection: convert.asRange(editor.selection),
    visible: convert.asRange(visible),
  });
}

async function start(): Promise<void> {
  await deactivate();
  const settings = vscode.workspace.getConfiguration("fescue");
  const command = settings.get("path", "fescue");
  const args = ["lsp", ...settings.get<string[]>("arguments", [])];
  client = new LanguageClient("fescue", "Fescue", { command, args }, {
    documentSelector,
    middleware: {
      executeCommand(name, given, next) {
        tellCaret();
        return next(name, given);
      },
    },
  });
  try {
    await client.start();
    tellCaret();
  } catch {
    void vscode.window.showErrorMessage(`Fescue cannot be started as "${command}". Install it, or set fescue.path.`);
  }
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand("fescue.restart", start),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("fescue") && start()),
    vscode.window.onDidChangeActiveTextEditor(tellCaret),
    vscode.window.onDidChangeTextEditorSelection((change) => tellCaret(change.textEditor)),
    vscode.window.onDidChangeTextEditorVisibleRanges((change) => tellCaret(change.textEditor)),
  );
  await start();
}

export async function deactivate(): Promise<void> {
  if (client?.state === State.Running) await client.stop();
}
