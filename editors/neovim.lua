-- Fescue for Neovim 0.7 and later. Save this as ~/.config/nvim/plugin/fescue.lua.
-- :FescueShow opens the picture. :FescueProbe turns the probe on or off, and it follows the cursor.
local files = "*.{glsl,frag,vert,geom,tesc,tese,comp,fs,vs,fsh,vsh,shader,gdshader,gdshaderinc,cginc,hlsl,ron,html,js,jsx,ts,tsx}"
local config = { name = "fescue", cmd = { "fescue", "lsp" }, flags = { debounce_text_changes = 0 } }
local client

local function send(verb, ...)
  if not client then return end
  if vim.fn.has("nvim-0.11") == 1 then client[verb](client, ...) else client[verb](...) end
end

local function position(line, bytes)
  return { line = line - 1, character = vim.lsp.util.character_offset(0, line - 1, bytes, "utf-16") }
end

local function tell_caret()
  if not client or not vim.lsp.buf_is_attached(0, client.id) then return end
  local from, to = vim.fn.getpos("v"), vim.fn.getpos(".")
  if from[2] > to[2] or (from[2] == to[2] and from[3] > to[3]) then from, to = to, from end
  local mode = vim.fn.mode()
  local first, last = from[3] - 1, to[3] - 1
  if mode == "V" then first, last = 0, 1e9 elseif mode == "v" then last = to[3] end
  send("notify", "fescue/caret", {
    textDocument = { uri = vim.uri_from_bufnr(0) },
    selection = { start = position(from[2], first), ["end"] = position(to[2], last) },
    visible = { start = position(vim.fn.line("w0"), 0), ["end"] = position(vim.fn.line("w$"), 1e9) },
  })
end

vim.api.nvim_create_autocmd({ "BufReadPost", "BufNewFile" }, { pattern = files, callback = function(event)
  if vim.lsp.start then
    client = vim.lsp.get_client_by_id(vim.lsp.start(config, { bufnr = event.buf }) or -1)
  else
    client = client or vim.lsp.get_client_by_id(vim.lsp.start_client(config))
    vim.lsp.buf_attach_client(event.buf, client.id)
  end
end })
vim.api.nvim_create_autocmd({ "CursorMoved", "CursorMovedI", "WinScrolled" }, { callback = tell_caret })

for name, command in pairs({ FescueShow = "fescue.show", FescueProbe = "fescue.toggleProbe" }) do
  vim.api.nvim_create_user_command(name, function()
    tell_caret()
    if vim.lsp.inlay_hint then vim.lsp.inlay_hint.enable(true, { bufnr = 0 }) end
    send("request", "workspace/executeCommand", { command = command })
  end, {})
end
