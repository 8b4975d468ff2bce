-- README.md stands one folder above index.ipynb, so its relative links need that folder's name.
function Link(link)
  if not FORMAT:match("html") and not link.target:match("^%a+:") and not link.target:match("^#") then
    link.target = "nbs/" .. link.target
    return link
  end
end

-- Quarto loads require.js and jQuery from a CDN on every page that has HTML output. No output here needs them.
function Meta(meta)
  if meta["header-includes"] then
    meta["header-includes"] = meta["header-includes"]:filter(function(include)
      return not pandoc.write(pandoc.Pandoc(include), "html"):match("requirejs")
    end)
    return meta
  end
end
