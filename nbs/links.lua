-- README.md stands one folder above index.ipynb, so its relative links need that folder's name.
function Link(link)
  if not FORMAT:match("html") and not link.target:match("^%a+:") and not link.target:match("^#") then
    link.target = "nbs/" .. link.target
    return link
  end
end
