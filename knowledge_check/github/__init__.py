"""The pull request door: the GitHub Action."""
