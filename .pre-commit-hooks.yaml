# `verbose` shows the one-line notices, which pre-commit hides for a hook that passes.
- id: knowledge-check
  name: knowledge-check
  description: Ask a few questions about the change before it is committed.
  entry: knowledge-check hook pre-commit
  language: python
  stages: [pre-commit]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"
- id: knowledge-check-push
  name: knowledge-check
  description: Ask a few questions about whatever is still unchecked before it is pushed.
  entry: knowledge-check hook pre-push
  language: python
  stages: [pre-push]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"
