-- README.md stands one folder above index.ipynb, so its relative links need that folder's name.
function Link(link)
  if not FORMAT:match("html") and not link.target:match("^%a+:") and not link.target:match("^#") then
    link.target = "nbs/" .. link.target
    return link
  end
end

function Meta(meta)
  if FORMAT:match("html") then
    local scripts = { "scripts/libraries.min.js", "scripts/search.js", "scripts/tables.js" }
    quarto.doc.add_html_dependency({ name = "site", version = "1", scripts = scripts })
  end
  -- Quarto loads require.js and jQuery from a CDN on every page that has HTML output. No output here needs them.
  if meta["header-includes"] then
    meta["header-includes"] = meta["header-includes"]:filter(function(include)
      return not pandoc.write(pandoc.Pandoc(include), "html"):match("requirejs")
    end)
    return meta
  end
end

-- A cell of commands, which Jupyter marks with "!", is shown as it would be typed in a shell.
local function as_commands(code)
  local commands = ("\n" .. code.text):gsub("\\\n", "")
  if not commands:match("\n[^!#\n]") and commands:match("\n!") then
    code.text = ("\n" .. code.text):gsub("\n!", "\n"):sub(2)
    code.classes[1] = "bash"
  end
end

local function only_imports(code)
  for line in code.text:gsub("%b()", ""):gmatch("[^\n]+") do
    if not (line:match("^%s*import ") or line:match("^%s*from ") or line:match("^if TYPE_CHECKING")) then
      return false
    end
  end
  return true
end

local function fold(code, label)
  code.attributes["code-fold"], code.attributes["code-summary"] = "true", label
end

-- Quarto does not pass on Jupyter's own metadata, so we read it from the notebook.
local folded = {}
for _, cell in ipairs(pandoc.json.decode(io.open(quarto.doc.input_file):read("a"), false).cells) do
  folded[cell.id or ""] = (cell.metadata.jupyter or {}).source_hidden
end

-- A cell that is folded in JupyterLab is folded here too, under its opening comment. So are a module's imports.
function Div(cell)
  local code = cell.classes:includes("cell") and cell.content[1]
  if not (code and code.t == "CodeBlock") then
    return
  end
  local label, rest = code.text:match("^# ([^\n]+)\n(.*)")
  if label and folded[cell.identifier] then
    code.text = rest
    fold(code, label)
  elseif cell.attributes["export"] and only_imports(code) then
    fold(code, "Imports")
  else
    as_commands(code)
  end
  cell.content[1] = code
  return cell
end

-- A table or an equation that is wider than a phone scrolls inside a box of its own.
function Table(table)
  if FORMAT:match("html") then
    return pandoc.Div(table, { class = "scrolls" })
  end
end

function Math(math)
  if FORMAT:match("html") and math.mathtype == "DisplayMath" then
    return pandoc.Span(math, { class = "equation" })
  end
end
