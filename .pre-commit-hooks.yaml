- id: corefile-check
  name: Check that CoreDNS starts with each Corefile
  description: Set `args` to `[--release, VERSION]` for the release that you run. Needs cargo.
  # `language: rust` cannot install from a workspace.
  language: script
  entry: crates/corefile-cli/pre-commit.sh
  args: [--release, latest]
  files: (^|/)Corefile$|\.[Cc]orefile$
  require_serial: true
