# Run `make test` once first: these use its environment.
repos:
  - repo: local
    hooks:
      - id: lint
        name: ruff, mypy and import-linter
        entry: make lint
        language: system
        types: [python]
        pass_filenames: false
      - id: knowledge-check
        name: knowledge-check
        entry: .venv/bin/knowledge-check hook pre-commit
        language: system
        stages: [pre-commit]
        pass_filenames: false
        always_run: true
        verbose: true
