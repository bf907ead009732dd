.PHONY: bench-waiting

# The time to a model's first question, against stand-ins. About three minutes.
bench-waiting: $(VENV)/.installed-dev
	$(PYTHON) -m venv .tools/wheel && .tools/wheel/bin/pip install -q -c constraints.txt .
	$(BIN)/python -m benchmarks.waiting --program .tools/wheel/bin/knowledge-check
