"""A coverage plugin. A forked child is killed once its result is read, so it saves its data before that."""

import os
import sys

import coverage


def coverage_init(registry, options):
    os.register_at_fork(after_in_child=save_before_the_result_is_sent)


def save_before_the_result_is_sent():
    if not (isolation := sys.modules.get("knowledge_check.isolation")):
        return
    outcome, measuring = isolation._outcome, coverage.Coverage.current()

    def saving(*arguments):
        try:
            return outcome(*arguments)
        finally:
            measuring.save()

    isolation._outcome = saving
