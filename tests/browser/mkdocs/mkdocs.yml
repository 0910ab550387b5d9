site_name: A host site
theme:
  name: readthedocs
  # It would load a script from another host.
  highlightjs: false
plugins: []
extra_javascript:
  - !ENV EMBED_SCRIPT
