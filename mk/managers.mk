# The hooks beside real hook managers, jj and a current git. Needs micromamba; the rest goes into .tools/.
MANAGERS := $(CURDIR)/.tools/managers

.PHONY: test-managers

test-managers: $(VENV)/.installed-dev $(MANAGERS)/.installed
	MANAGER_TOOLS="$(MANAGERS)" $(BIN)/pytest -q tests/setup/managers

$(MANAGERS)/.installed: mk/managers.mk
	@command -v micromamba >/dev/null || { echo "make test-managers needs micromamba on PATH." >&2; exit 2; }
	rm -rf "$(@D)"
	micromamba create -q -y -p "$(@D)/conda" --override-channels -c conda-forge git=2.56.0 jujutsu=0.40.0 nodejs=24
	PATH="$(@D)/conda/bin:$$PATH" npm install --silent --ignore-scripts --no-package-lock --prefix "$(@D)" \
		husky8@npm:husky@8.0.3 husky9@npm:husky@9.1.7 lint-staged@17.7.0 lefthook@2.3.3
	$(PYTHON) -m venv "$(@D)/python" && "$(@D)/python/bin/pip" install -q prek==0.6.1
	touch "$@"
